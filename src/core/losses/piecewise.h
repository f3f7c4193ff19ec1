#ifndef STURDYSVM_CORE_LOSSES_PIECEWISE_H_
#define STURDYSVM_CORE_LOSSES_PIECEWISE_H_

#include <algorithm>
#include <cmath>

#include "core/types.h"

namespace sturdy {

// A loss at one argument. `weight` is the half-quadratic weight on its convex base.
struct LossPoint {
  double value;
  double slope;
  double curvature;
  double weight;
};

// One arm of a convex loss. It is zero up to `edge`; at a distance t past that, its slope is
// min(jump + curvature * t, max_slope).
struct Arm {
  double edge = 0;
  double jump = 0;
  double curvature = 0;
  double max_slope = 0;

  static Arm flat() { return {}; }
  static Arm linear(double slope, double edge = 0) { return {edge, slope, 0, slope}; }
  static Arm quadratic(double curvature, double edge = 0, double jump = 0) {
    return curvature > 0 ? Arm{edge, jump, curvature, kInfinity} : linear(jump, edge);
  }

  LossPoint at(double distance) const {
    const double past = distance - edge;
    if (past <= 0) return {0, 0, 0, 1};
    const double slope = jump + curvature * past;
    if (slope < max_slope) return {(jump + slope) / 2 * past, slope, curvature, 1};
    const double bent = curvature > 0 ? (max_slope - jump) / curvature : 0;
    return {max_slope * past - (max_slope - jump) * bent / 2, max_slope, 0, 1};
  }
};

// A convex, piecewise linear-quadratic loss of v, with an arm for each sign of v.
struct Piecewise {
  Arm above;
  Arm below;

  LossPoint at(double v) const {
    LossPoint point = (v >= 0 ? above : below).at(std::abs(v));
    if (v < 0) point.slope = -point.slope;
    return point;
  }

  bool has_kink() const { return above.jump > 0 || below.jump > 0; }
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LOSSES_PIECEWISE_H_
