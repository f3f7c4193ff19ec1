#ifndef STURDYSVM_CORE_MACHINE_MODEL_H_
#define STURDYSVM_CORE_MACHINE_MODEL_H_

#include <optional>

#include "core/data/response.h"
#include "core/machine/trainer.h"
#include "core/runtime.h"

namespace sturdy {

// One machine in regression, and in classification one for each pair of classes a < b, in the
// order (0, 1), (0, 2), ..., (1, 2), ... A positive value votes for b.
using Model = std::vector<Machine>;

// What helps a robust fit to its start.
struct Hints {
  Predictors predictors;
  std::optional<Guide> guide;
};

// A model for each cost. Under a convex loss each starts from the one before.
std::vector<Model> train(const Space& space, const Response& response, const LossSpec& loss,
                         const Doubles& costs, const Settings& settings, const Runtime& runtime,
                         const Hints& hints);

// For each row, the trust of the machine that trusts it least.
Doubles row_trust(const Model& model, const Response& response);

// For each row, the smallest y f(x) among the machines of its class.
Doubles row_margins(const Model& model, const Response& response);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_MACHINE_MODEL_H_
