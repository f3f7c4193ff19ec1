#ifndef STURDYSVM_CORE_LEARN_LEARNED_MODEL_H_
#define STURDYSVM_CORE_LEARN_LEARNED_MODEL_H_

#include <functional>

#include "core/kernels/mixture.h"
#include "core/machine/model.h"

namespace sturdy {

struct LearningRequest {
  Indices variables;  // for each column, the user's variable that it codes
  // The user's loss, or if it was left open those to choose from, the usual one first.
  std::vector<LossSpec> losses;
  Index rank = 0;  // 0 leaves it to the size of the data
  std::function<void(double)> progress = [](double /*share_done*/) {};
};

struct LearnedModel {
  Mixture mixture;
  std::vector<Model> models;
  Index loss = 0;   // the position of the one that was chosen
  double cost = 0;  // the one that was chosen, or else the first
  Index rank = 0;   // 0 for an exact fit
  Doubles trust;    // in regression, the share of its weight that the noise model left each row
  // With a single cost, each machine's value at each of its rows, had that row been left out.
  std::vector<Doubles> held_out;
};

// Learns a kernel, and trains an ordinary model on it for each cost. With no costs it chooses one.
LearnedModel train_learned(const Features& x, const Response& response, const Doubles& costs,
                           const Settings& settings, const LearningRequest& request,
                           const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_LEARNED_MODEL_H_
