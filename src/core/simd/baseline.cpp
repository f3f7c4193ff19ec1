#define STURDYSVM_TARGET
#define STURDYSVM_VECTOR_BYTES 16
#include "core/simd/loop_table.h"

sturdy::simd::InstructionSet sturdy::simd::baseline_loops() { return loop_table("baseline"); }
