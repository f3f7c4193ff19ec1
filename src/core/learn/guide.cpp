#include "core/learn/guide.h"

#include "core/data/statistics.h"

namespace sturdy {

Guide guide_from(const Lesson& lesson, const Response& response, Scaling scaling) {
  if (response.classes > 0) return {{true}};
  const Noise& noise = lesson.noise;
  Moments frame{lesson.center, noise.unit};
  if (scaling == Scaling::kNone) frame = {0, 1};
  if (scaling == Scaling::kSd) frame = weighted_moments(response.y, response.weights);
  const double scale = frame.sd > 0 ? frame.sd : 1;
  // A loss's defaults suit a fit that leaves a third of the sd, and this one may leave far less.
  const double unit = std::min(noise.unit, 3 * noise.rms);
  // The errors have no weight already, so the bound need not come near a sound row. At this reach
  // the farthest keeps four fifths of its weight, and a long tail keeps its total.
  const double reach = std::max(15 * noise.farthest, 3 * noise.unit);
  return {{false, unit / scale, noise.spread / scale, reach / scale}, frame.mean, scale};
}

double matching_cost(const Lesson& lesson, const Guide& guide, LossSpec spec) {
  // A row in doubt falls about this far short of the margin.
  constexpr double kTypicalViolation = 0.7;
  // Minus the log of the probit is close to a square loss of this curvature.
  constexpr double kProbitCurvature = 0.5;
  const LossPtr loss = make_loss(spec, guide.context);
  const bool classes = guide.context.classification;
  const double typical = classes ? kTypicalViolation : guide.context.spread;
  double squares = 0;
  double pulls = 0;
  // Normal arguments out to three standard deviations, counted from the edge of any tube.
  for (int k = classes ? 1 : -12; k <= 12; ++k) {
    const double v = typical * k / 4;
    const double edge = k > 0 ? loss->base().above.edge : -loss->base().below.edge;
    const double density = std::exp(-k * k / 32.0);
    squares += density * v * v;
    pulls += density * v * loss->at(v + edge).slope;
  }
  const double curvature = pulls > 0 ? pulls / squares : 1;
  return (classes ? kProbitCurvature : 1) * lesson.signal / curvature / lesson.sites.unit;
}

}  // namespace sturdy
