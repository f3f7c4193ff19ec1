#ifndef STURDYSVM_CORE_SIMD_LOOP_TABLE_H_
#define STURDYSVM_CORE_SIMD_LOOP_TABLE_H_

// Gathers the loops for the instruction set that the including file names in STURDYSVM_TARGET and
// STURDYSVM_VECTOR_BYTES. They have internal linkage, so the linker cannot mix two sets.

#include "core/simd/gradient_loops.h"
#include "core/simd/link_loops.h"
#include "core/simd/product_loops.h"
#include "core/simd/smo_loops.h"
#include "core/simd/targets.h"

namespace sturdy::simd {
namespace {

template <typename T>
Loops<T> loops_of() {
  return {pair_rows<T, Pair::kProduct>,
          sparse_products<T>,
          pair_rows<T, Pair::kSquare>,
          pair_rows<T, Pair::kAbsolute>,
          add_tile_products<T>,
          link_in_place<T>,
          link_sums<T>,
          link_sums_mirrored<T>,
          link_slopes<T>,
          pulls<T>,
          inner_products<T>,
          dot<T>,
          add_columns<T>,
          scale_rows<T>,
          step_and_scan<T>,
          best_partner<T>};
}

inline InstructionSet loop_table(const char* name) {
  return {name, loops_of<float>(), loops_of<double>()};
}

}  // namespace
}  // namespace sturdy::simd

#endif  // STURDYSVM_CORE_SIMD_LOOP_TABLE_H_
