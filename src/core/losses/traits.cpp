#include "core/losses/traits.h"

namespace sturdy {
namespace {

// The change in slope from `from` to `to` that the curvature does not account for.
double unexplained_change(const Loss& loss, double from, double to) {
  const LossPoint first = loss.at(from);
  const LossPoint last = loss.at(to);
  return std::abs(last.slope - first.slope - (first.curvature + last.curvature) / 2 * (to - from));
}

// Closes in on a jump in the slope by bisection. Only a true jump keeps its size.
double slope_jump(const Loss& loss, double from, double to) {
  constexpr int kHalvings = 36;
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double middle = (from + to) / 2;
    const bool left = unexplained_change(loss, from, middle) > unexplained_change(loss, middle, to);
    (left ? to : from) = middle;
  }
  return unexplained_change(loss, from, to);
}

}  // namespace

bool is_bounded(const Loss& loss) {
  const auto height = [&loss](double v) { return loss.at(v).value + loss.at(-v).value; };
  return height(1e60) <= 2 * height(1e30);
}

bool is_smooth(const Loss& loss) {
  if (loss.base().has_kink()) return false;
  if (loss.is_convex()) return true;
  double steepest = 0;
  double jump = 0;
  for (const double direction : {1.0, -1.0}) {
    for (int step = -80; step < 80; ++step) {
      const double from = direction * std::exp2(step / 4.0);
      steepest = std::max(steepest, std::abs(loss.at(from).slope));
      jump = std::max(jump, slope_jump(loss, from, direction * std::exp2((step + 1) / 4.0)));
    }
  }
  return jump <= 1e-6 * steepest;
}

}  // namespace sturdy
