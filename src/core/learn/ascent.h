#ifndef STURDYSVM_CORE_LEARN_ASCENT_H_
#define STURDYSVM_CORE_LEARN_ASCENT_H_

#include <algorithm>
#include <cmath>

#include "core/types.h"

namespace sturdy {

// Student's t about zero.
struct Prior {
  double scale;
  double freedom;
};

// Numbers that start at zero and climb a log posterior by Adam's method.
class Ascent {
 public:
  // Returns the position of the first.
  Index add(Index count, const Prior& prior) {
    states_.resize(states_.size() + count, {prior});
    return size() - count;
  }

  Index size() const { return size_of(states_); }
  double operator[](Index i) const { return states_[i].value; }
  double steps() const { return steps_; }

  // `slopes`, times `weight`, are those of the log likelihood.
  void climb(const Doubles& slopes, double weight, double rate) {
    // Adam's usual memories are longer than the whole climb, which has 30 steps.
    constexpr double kSlopeMemory = 0.6;
    constexpr double kSizeMemory = 0.8;
    // Below this slope, in the prior's units, steps shrink with it and idle numbers come to rest.
    constexpr double kGentleSlope = 0.5;
    // A number with a vague prior has further to go, but long steps in one would upset the rest.
    constexpr double kStridePower = 0.7;
    steps_ += 1;
    const double slope_mass = 1 - std::pow(kSlopeMemory, steps_);
    const double size_mass = 1 - std::pow(kSizeMemory, steps_);
    for (Index i = 0; i < size(); ++i) {
      State& own = states_[i];
      const auto [scale, freedom] = own.prior;
      const double z = own.value / scale;
      const double slope = scale * weight * slopes[i] - z * (freedom + 1) / (freedom + z * z);
      own.slope += (1 - kSlopeMemory) * (slope - own.slope);
      own.square += (1 - kSizeMemory) * (slope * slope - own.square);
      own.value += rate * std::pow(scale, kStridePower) * own.slope / slope_mass /
                   (std::sqrt(own.square / size_mass) + kGentleSlope);
    }
  }

 private:
  struct State {
    Prior prior;
    double value = 0;
    double slope = 0;
    double square = 0;
  };

  std::vector<State> states_;
  double steps_ = 0;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_ASCENT_H_
