#include "core/simd/targets.h"

#ifdef STURDYSVM_HAS_AVX
#define STURDYSVM_TARGET __attribute__((target("avx2,fma")))
#define STURDYSVM_VECTOR_BYTES 32
#include "core/simd/loop_table.h"

sturdy::simd::InstructionSet sturdy::simd::avx2_loops() { return loop_table("avx2"); }
#endif
