#ifndef STURDYSVM_CORE_ONLINE_SETTINGS_H_
#define STURDYSVM_CORE_ONLINE_SETTINGS_H_

#include "core/kernels/kernel.h"
#include "core/losses/registry.h"

namespace sturdy::online {

enum class Scale { kRobust, kSd, kNone };

// What stays the same over a stream.
struct StreamSettings {
  bool classification = false;
  bool published = false;  // gradient descent, in place of Newton steps
  LossSpec loss;
  // If so, the noise model also sets aside the errors that lie within the loss's reach.
  bool default_loss = false;
  Kernel kernel;
  // If so, `kernel` is the one for one column, and is widened by the number that vary.
  bool open_gamma = false;
  Scale scale = Scale::kRobust;
  double cost = 1;
  double rate = 1;  // of gradient descent
  Index budget = 0;
  Index warmup = 0;             // also the number of recent rows that are kept
  std::vector<bool> indicator;  // for each column, whether it codes a factor
};

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_SETTINGS_H_
