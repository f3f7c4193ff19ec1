#ifndef STURDYSVM_CORE_MACHINE_RESPONSE_SCALE_H_
#define STURDYSVM_CORE_MACHINE_RESPONSE_SCALE_H_

#include "core/losses/registry.h"

namespace sturdy {

// The two scales of a contaminated response, in its own units: `unit`, the standard deviation of
// the y that a fit keeps, and `spread`, a robust one of their residuals. Each decides which rows
// count for the other, so both come from iteration.
class ResponseScale {
 public:
  // `y` is centred on its median. The search starts at `unit`, best from above.
  ResponseScale(const Doubles& y, const Doubles& weights, double unit);

  // Settles both scales for these residuals, and returns the largest relative change in a length
  // that a loss takes from them.
  double update(const Doubles& residuals);
  double unit() const { return current_.unit; }
  // For y divided by `scale`.
  LossContext context(double scale) const {
    return {false, current_.unit / scale, current_.spread / scale};
  }

 private:
  const Doubles& y_;
  const Doubles& weights_;
  double smallest_unit_ = 0;
  LossContext current_;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_MACHINE_RESPONSE_SCALE_H_
