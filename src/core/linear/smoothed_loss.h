#ifndef STURDYSVM_CORE_LINEAR_SMOOTHED_LOSS_H_
#define STURDYSVM_CORE_LINEAR_SMOOTHED_LOSS_H_

#include "core/runtime.h"
#include "core/solvers/solver.h"

namespace sturdy {

// A function of a step's length, with its first two derivatives.
struct LinePoint {
  double value = 0;
  double slope = 0;
  double curvature = 0;
};

// The rows' weighted losses with their kinks rounded off, as in the augmented Lagrangian method.
// Each jump in slope is spread over `width`, placed so that a row on the kink has the slope in its
// multiplier. Minimising and then moving the multipliers to the slopes reached, again and again,
// solves the problem with the kinks. The rest of the loss, convex or not, is left as it is.
class SmoothedLoss {
 public:
  SmoothedLoss(const Loss& loss, const Problem& problem, Doubles& multipliers,
               const Runtime& runtime);

  bool has_kink() const { return above_.jump > 0 || below_.jump > 0; }
  void set_width(double width);
  // Sets the multipliers that the rows' coefficients imply.
  void infer_multipliers(const Doubles& coef);

  // The total at f + length * effect, along `effect`, which may be empty. Leaves the rows'
  // derivatives in coef() and curvature().
  LinePoint evaluate(const Solution& at, const Doubles& effect, double length);
  // Minus the slope in f.
  const Doubles& coef() const { return coef_; }
  const Doubles& curvature() const { return curvature_; }

  // Returns how far in f the slopes at this solution are from ones that the true loss has there.
  double move_multipliers(const Solution& at);

 private:
  // The slope of the kinks alone.
  double smoothed_slope(double v, double multiplier) const;
  void smooth(double v, double multiplier, LossPoint& point) const;

  const Loss& loss_;
  const Problem& problem_;
  Doubles& multipliers_;
  const Runtime& runtime_;
  Arm above_;
  Arm below_;
  double softness_ = 0;  // the change in v per unit of slope, within a rounded kink
  double stiffness_ = 0;
  Doubles coef_;
  Doubles curvature_;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LINEAR_SMOOTHED_LOSS_H_
