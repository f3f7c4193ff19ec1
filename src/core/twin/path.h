#ifndef STURDYSVM_CORE_TWIN_PATH_H_
#define STURDYSVM_CORE_TWIN_PATH_H_

#include "core/twin/splits.h"

namespace sturdy::twin {

struct Plan {
  // Decreasing. If empty, `length` values fall evenly on a log scale, from where the first feature
  // enters to `ratio` times that.
  Doubles lambdas;
  Index length = 0;
  double ratio = 0;
  // If positive, the path ends with this many features.
  Index wanted_features = 0;
  bool with_deviance = false;
};

// The fit at one lambda.
struct Step {
  double lambda = 0;
  std::vector<Planes> planes;  // for each pair of classes
  Outcome outcome;
  Index features = 0;   // used by any pair
  double deviance = 0;  // per unit of weight
  double cv_error = 0;
  double cv_standard_error = 0;
};

// Each step starts from the one before. An automatic path ends once the cross-validated error has
// stopped falling, or a wide regression interpolates.
std::vector<Step> fit_path(const Model& model, const Response& response, const Plan& plan,
                           const Runtime& runtime);

}  // namespace sturdy::twin

#endif  // STURDYSVM_CORE_TWIN_PATH_H_
