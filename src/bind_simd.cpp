#include "bridge.h"
#include "core/simd/loops.h"

// [[Rcpp::export(rng = false)]]
std::vector<std::string> native_instruction_sets() {
  return sturdy::simd::available_instruction_sets();
}

// Returns the set that was in use before.
// [[Rcpp::export(rng = false)]]
std::string native_use_instruction_set(const std::string& name) {
  std::string previous = sturdy::simd::instruction_set();
  sturdy::simd::use_instruction_set(name);
  return previous;
}
