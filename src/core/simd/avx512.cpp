#include "core/simd/targets.h"

#ifdef STURDYSVM_HAS_AVX
#define STURDYSVM_TARGET __attribute__((target("avx512f,avx512dq,avx2,fma")))
#define STURDYSVM_VECTOR_BYTES 64
#include "core/simd/loop_table.h"

sturdy::simd::InstructionSet sturdy::simd::avx512_loops() { return loop_table("avx512"); }
#endif
