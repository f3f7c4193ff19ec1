#ifndef STURDYSVM_CORE_KERNELS_MIXTURE_H_
#define STURDYSVM_CORE_KERNELS_MIXTURE_H_

#include <cmath>
#include <string>

#include "core/kernels/kernel_matrix.h"

// The kernel that is learnt from data: a weighted sum of ordinary kernels. Each sees a column
// through a rising, piecewise linear map of its own, whose steepness is that column's weight.
namespace sturdy {

// Where the maps bend, in squashed units. Column j has the knots starts[j] to starts[j + 1] - 1.
struct Knots {
  Indices columns;  // of the features
  Indices starts{0};
  Doubles at;

  Index width() const { return size_of(columns); }
  Index count(Index j) const { return starts[j + 1] - starts[j]; }
};

// Some rows of x, one after the other. Each cell is a position among its column's knots: 2.5 is
// midway between the third and the fourth.
struct Positions {
  Index width = 0;
  std::vector<float> cells;

  const float* row(Index i) const { return cells.data() + i * width; }
};

Positions positions_of(const Knots& knots, const Features& x, const Indices& rows,
                       const Runtime& runtime);

// The segment that holds a position, or is nearest to it.
inline Index segment_of(float position, Index knots) {
  return std::clamp<Index>(static_cast<Index>(position), 0, knots - 2);
}

struct MixturePart {
  enum Kind { kLinear, kRbf, kLaplace, kProduct, kAllColumns };
  Kind kind = kLinear;
  double share = 0;
  // The maps' values at the knots, in the units of kernel()'s argument. A part on all the columns
  // is an RBF kernel of the scaled features, and has only its gamma here.
  Doubles values;

  Kernel kernel() const;
  // Beyond the training data a smooth part follows the trend, and a rough one stays level.
  bool is_smooth() const { return kind == kLinear || kind == kRbf; }
  double map(const Knots& knots, Index j, float position) const {
    const Index segment = segment_of(position, knots.count(j));
    const double past = position - static_cast<double>(segment);
    const double* const ends = &values[knots.starts[j] + segment];
    return ends[0] + (is_smooth() ? past : std::clamp(past, 0.0, 1.0)) * (ends[1] - ends[0]);
  }
};

struct Mixture {
  Knots knots;
  std::vector<MixturePart> parts;
};

// Targets and sources may be one object.
std::unique_ptr<KernelMatrix> mixture_matrix(const Mixture& mixture, const Features& targets,
                                             const Features& sources, const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_KERNELS_MIXTURE_H_
