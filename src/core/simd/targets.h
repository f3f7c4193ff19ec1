#ifndef STURDYSVM_CORE_SIMD_TARGETS_H_
#define STURDYSVM_CORE_SIMD_TARGETS_H_

#include "core/simd/loops.h"

// MinGW does not align its stack for AVX.
#if defined(__x86_64__) && !defined(_WIN32)
#define STURDYSVM_HAS_AVX
#endif

namespace sturdy::simd {

InstructionSet baseline_loops();
InstructionSet avx2_loops();
InstructionSet avx512_loops();

}  // namespace sturdy::simd

#endif  // STURDYSVM_CORE_SIMD_TARGETS_H_
