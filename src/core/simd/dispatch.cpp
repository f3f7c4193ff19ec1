#include <stdexcept>

#include "core/simd/targets.h"

namespace sturdy::simd {
namespace {

std::vector<InstructionSet> detect() {
  std::vector<InstructionSet> sets{baseline_loops()};
#ifdef STURDYSVM_HAS_AVX
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    sets.push_back(avx2_loops());
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
      sets.push_back(avx512_loops());
    }
  }
#endif
  return sets;
}

const std::vector<InstructionSet> kAvailable = detect();
const InstructionSet* chosen = &kAvailable.back();

}  // namespace

template <>
const Loops<float>& loops<float>() {
  return chosen->single;
}

template <>
const Loops<double>& loops<double>() {
  return chosen->twice;
}

std::vector<std::string> available_instruction_sets() {
  std::vector<std::string> names;
  names.reserve(kAvailable.size());
  for (const InstructionSet& set : kAvailable) names.emplace_back(set.name);
  return names;
}

std::string instruction_set() { return chosen->name; }

void use_instruction_set(const std::string& name) {
  for (const InstructionSet& set : kAvailable) {
    if (name == set.name) {
      chosen = &set;
      return;
    }
  }
  throw std::invalid_argument("This CPU cannot run " + name + ".");
}

}  // namespace sturdy::simd
