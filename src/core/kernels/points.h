#ifndef STURDYSVM_CORE_KERNELS_POINTS_H_
#define STURDYSVM_CORE_KERNELS_POINTS_H_

#include "core/kernels/kernel.h"

namespace sturdy {

// How the vector loops get a kernel's argument from two rows.
enum class Pairing {
  kDifferences,     // exact for any range, and as quick as products for few features
  kAbsolute,        // absolute differences, which have no form in products
  kProducts,        // a radial kernel gets its two norms as extra features
  kSparseProducts,  // the same, skipping the source's zeros
};

inline bool is_by_differences(Pairing pairing) {
  return pairing == Pairing::kDifferences || pairing == Pairing::kAbsolute;
}

// Rows after centring and stretching, one after the other.
struct Points {
  Index features = 0;
  Doubles values;
  Doubles squared_norms;

  Index size() const { return size_of(squared_norms); }
  const double* row(Index i) const { return values.data() + i * features; }
  Points subset(const Indices& rows) const;
};

// The origin for a radial kernel: near the median, which keeps norms small and restores the zeros
// that scaling has shifted. Other kernels keep the centre. It is in the user's units.
Doubles choose_origin(const Kernel& kernel, const Features& x);

Points make_points(const Kernel& kernel, const Features& x, const Doubles& origin);

Pairing choose_pairing(const Kernel& kernel, const Points& sources);

// The typical error of each row's kernel values in single precision.
Doubles rounding_errors(const Kernel& kernel, const Doubles& squared_norms, Pairing pairing);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_KERNELS_POINTS_H_
