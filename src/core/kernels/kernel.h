#ifndef STURDYSVM_CORE_KERNELS_KERNEL_H_
#define STURDYSVM_CORE_KERNELS_KERNEL_H_

#include <cmath>

#include "core/data/features.h"
#include "core/simd/loops.h"
#include "core/types.h"

namespace sturdy {

// Each kernel is link(t), where t is the product of two stretched rows plus coef0 or, for a radial
// kernel, minus their squared distance.
struct Kernel {
  simd::Link link;
  bool radial = false;
  double stretch = 1;
  double coef0 = 0;
  bool absolute = false;  // whether the distance is the sum of absolute differences, not squared

  static Kernel linear() { return {}; }
  static Kernel polynomial(int degree, double gamma, double coef0) {
    return {{simd::Link::kPower, degree}, false, std::sqrt(gamma), coef0};
  }
  static Kernel rbf(double gamma) {
    return {{simd::Link::kExp2}, true, std::sqrt(gamma / std::log(2.0))};
  }
  static Kernel laplace(double gamma) {
    return {{simd::Link::kExp2OfRoot}, true, gamma / std::log(2.0)};
  }

  // The product of a Laplace kernel for each feature. It needs dense rows.
  static Kernel product(double gamma) {
    return {{simd::Link::kExp2}, true, gamma / std::log(2.0), 0, true};
  }

  bool is_linear() const { return link.kind == simd::Link::kIdentity; }

  // K(x, x), from the squared norm of the stretched row.
  double diagonal(double squared_norm) const {
    return radial ? 1 : std::pow(squared_norm + coef0, link.degree);
  }
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_KERNELS_KERNEL_H_
