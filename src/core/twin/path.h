#ifndef STURDYSVM_CORE_TWIN_PATH_H_
#define STURDYSVM_CORE_TWIN_PATH_H_

#include "core/twin/selection.h"

namespace sturdy::twin {

struct Plan {
  // Decreasing. If empty, `length` values fall evenly on a log scale, from where the first feature
  // enters to `ratio` times that.
  Doubles lambdas;
  Index length = 0;
  double ratio = 0;
  // If positive, the path ends with this many features.
  Index wanted_features = 0;
  Rule rule = Rule::kLast;
  // Whether an automatic path ends once its score has stopped falling.
  bool stops_early = false;
};

struct Path {
  std::vector<Step> steps;
  Index chosen = 0;
  // For each pair of classes, every row's held-out value at the chosen step.
  std::vector<Doubles> held_out;
};

// Each step starts from the one before. An automatic path ends when a wide regression interpolates.
Path fit_path(const Model& model, const Response& response, const Plan& plan,
              const Runtime& runtime);

}  // namespace sturdy::twin

#endif  // STURDYSVM_CORE_TWIN_PATH_H_
