#ifndef STURDYSVM_CORE_KERNELS_TRAITS_H_
#define STURDYSVM_CORE_KERNELS_TRAITS_H_

#include <functional>
#include <string>

#include "core/kernels/kernel.h"

namespace sturdy {

// What a kernel's name means. No other code tests the name.
struct KernelTraits {
  enum Form {
    kSlopes,   // a function of it is a slope for each feature
    kVectors,  // it is computed from two rows
    kLearned,  // it is a Mixture
    kMatrix,   // the user gives its values
  };
  using Parameter = std::function<double(const char* name)>;

  const char* name;
  Form form;
  Kernel (*make)(const Parameter&);  // null for the last two forms
};

const KernelTraits& kernel_traits(const std::string& name);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_KERNELS_TRAITS_H_
