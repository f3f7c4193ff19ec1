#include "core/probability/sigmoid.h"

#include <algorithm>

namespace sturdy {
namespace {

// The prior is normal. A least-squares fit to labels of -1 and 1 has log odds of about twice its
// value, and the slopes of the other losses lie within a factor of 20 of that.
constexpr double kUsualSlope = 2;
constexpr double kLogSlopeVariance = 2;
// Two standard deviations reach odds of 400 to 1 for the average row.
constexpr double kOffsetVariance = 9;
// No label is held to be less likely than this, so a wild decision value cannot flatten the curve.
constexpr double kLeastLikelihood = 1e-6;

struct Curve {
  double log_slope = 0;  // relative to the usual slope
  double offset = 0;

  Sigmoid sigmoid() const { return {kUsualSlope * std::exp(log_slope), offset}; }
};

// Minus the log posterior, with its gradient and Fisher's information.
struct Expansion {
  double value;
  Curve gradient;
  double slope_slope;
  double slope_offset;
  double offset_offset;

  double determinant() const { return slope_slope * offset_offset - slope_offset * slope_offset; }
};

Expansion expand(const std::vector<LabelledDecision>& rows, const Curve& at) {
  Expansion sum{
      (at.log_slope * at.log_slope / kLogSlopeVariance + at.offset * at.offset / kOffsetVariance) /
          2,
      {at.log_slope / kLogSlopeVariance, at.offset / kOffsetVariance},
      1 / kLogSlopeVariance,
      0,
      1 / kOffsetVariance};
  const Sigmoid sigmoid = at.sigmoid();
  for (const LabelledDecision& row : rows) {
    const double second = sigmoid(row.decision);
    const double own = row.second ? second : 1 - second;
    sum.value -= row.weight * std::log(own + kLeastLikelihood);
    const double weight = row.weight * own / (own + kLeastLikelihood);
    const double pull = weight * (row.second ? second - 1 : second);
    const double information = weight * second * (1 - second);
    const double lever = sigmoid.slope * row.decision;
    sum.gradient.log_slope += pull * lever;
    sum.gradient.offset += pull;
    sum.slope_slope += information * lever * lever;
    sum.slope_offset += information * lever;
    sum.offset_offset += information;
  }
  return sum;
}

// The posterior's mode, by Fisher's scoring.
Curve fit_curve(const std::vector<LabelledDecision>& rows) {
  constexpr int kMostSteps = 200;
  Curve curve;
  Expansion here = expand(rows, curve);
  double length = 1;
  for (int step = 0; step < kMostSteps; ++step) {
    const Curve& g = here.gradient;
    const Curve newton{
        (here.offset_offset * g.log_slope - here.slope_offset * g.offset) / here.determinant(),
        (here.slope_slope * g.offset - here.slope_offset * g.log_slope) / here.determinant()};
    if (length * (newton.log_slope * g.log_slope + newton.offset * g.offset) < 1e-6) break;
    const double factor = length / std::max(1.0, std::abs(newton.log_slope));
    const Curve next{curve.log_slope - factor * newton.log_slope,
                     curve.offset - factor * newton.offset};
    const Expansion there = expand(rows, next);
    if (there.value < here.value) {
      curve = next;
      here = there;
      length = std::min(1.0, 2 * length);
    } else {
      length /= 4;
    }
  }
  return curve;
}

}  // namespace

Sigmoid fit_sigmoid(std::vector<LabelledDecision> rows, double count) {
  // The weights come to a mean of 1, since it is the rows that carry evidence.
  if (count == 0) count = static_cast<double>(rows.size());
  double total = 0;
  for (const LabelledDecision& row : rows) total += row.weight;
  // With a rare class all the values may lie near one margin, where a steep curve needs a large
  // offset. So the prior is on the offset at their mean, to which wild values add no more than 2.
  double center = 0;
  for (const LabelledDecision& row : rows) {
    center += row.weight / total * std::clamp(row.decision, -2.0, 2.0);
  }
  for (LabelledDecision& row : rows) {
    row.decision -= center;
    row.weight *= count / total;
  }
  const Sigmoid centered = fit_curve(rows).sigmoid();
  return {centered.slope, centered.offset - centered.slope * center};
}

}  // namespace sturdy
