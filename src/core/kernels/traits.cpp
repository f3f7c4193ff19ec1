#include "core/kernels/traits.h"

#include <stdexcept>

namespace sturdy {

const KernelTraits& kernel_traits(const std::string& name) {
  using Get = const KernelTraits::Parameter&;
  static const std::vector<KernelTraits> table{
      {"rbf", KernelTraits::kVectors, [](Get get) { return Kernel::rbf(get("gamma")); }},
      {"laplace", KernelTraits::kVectors, [](Get get) { return Kernel::laplace(get("gamma")); }},
      {"polynomial", KernelTraits::kVectors,
       [](Get get) {
         return Kernel::polynomial(static_cast<int>(get("degree")), get("gamma"), get("coef0"));
       }},
      {"linear", KernelTraits::kSlopes, [](Get /*get*/) { return Kernel::linear(); }},
      {"learned", KernelTraits::kLearned, nullptr},
      {"precomputed", KernelTraits::kMatrix, nullptr}};
  for (const KernelTraits& traits : table) {
    if (name == traits.name) return traits;
  }
  throw std::invalid_argument("Unknown kernel " + name + ".");
}

}  // namespace sturdy
