#include "core/learn/labels.h"

#include <algorithm>

namespace sturdy {
namespace {

// All rows move at once, so each goes only part of the way.
constexpr double kDamping = 0.8;
constexpr int kRoundsFromScratch = 3;

void follow_label(Observation& own, double evidence) {
  constexpr double kTwiceNormalPeak = 0.7978845608028654;
  const Belief& belief = own.held_out;
  const double root = std::sqrt(1 + belief.variance);
  // Beyond these the ratio underflows, or the label no longer matters.
  const double z = std::clamp(own.y * belief.mean / root, -20.0, 6.0);
  const double ratio = kTwiceNormalPeak * std::exp(-z * z / 2) / std::erfc(-z / std::sqrt(2.0));
  const double curvature = ratio * (z + ratio) / (root * root);
  const double precision = evidence * curvature / (1 - belief.variance * curvature);
  const double target = belief.mean + own.y * root / (z + ratio);
  const double sum = (1 - kDamping) * own.precision * own.target + kDamping * precision * target;
  own.precision += kDamping * (precision - own.precision);
  own.target = own.precision > 0 ? sum / own.precision : 0;
}

}  // namespace

void fit_labels(const Job& job, const Doubles& evidence, Block& block) {
  bool fresh = false;
  job.machine->for_each(job.group, [&](Observation& own) {
    if (own.held_out.variance > 0) return;
    fresh = true;
    // About what follow_label() gives a row of which little is known.
    own.precision = 0.4 * evidence[own.row];
    own.target = 1.5 * own.y;
  });
  for (int round = 0; round < (fresh ? kRoundsFromScratch : 1); ++round) {
    job.machine->fit(job.group, block);
    job.machine->for_each(job.group,
                          [&](Observation& own) { follow_label(own, evidence[own.row]); });
  }
}

}  // namespace sturdy
