#ifndef STURDYSVM_CORE_MACHINE_SETTINGS_H_
#define STURDYSVM_CORE_MACHINE_SETTINGS_H_

#include "core/types.h"

namespace sturdy {

enum class Method { kAuto, kSmo, kNewton, kClipDcd, kAdam };
enum class Scaling { kRobust, kSd, kNone };

// What a fit needs besides the data, the kernel, the loss and the cost.
struct Settings {
  Method method = Method::kAuto;
  Scaling scaling = Scaling::kRobust;
  bool penalised_intercept = false;
  double tolerance = 1e-3;
  double max_iterations = 0;       // 0 leaves it to the solver
  Index max_rounds = 0;            // of reweighting
  double megabytes = 0;            // for kept kernel values
  double working_megabytes = 200;  // for a preconditioner, or the kernel of a linear fit

  double iterations_or(double fallback) const {
    return max_iterations > 0 ? max_iterations : fallback;
  }
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_MACHINE_SETTINGS_H_
