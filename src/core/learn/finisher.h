#ifndef STURDYSVM_CORE_LEARN_FINISHER_H_
#define STURDYSVM_CORE_LEARN_FINISHER_H_

#include "core/learn/learned_model.h"
#include "core/learn/learner.h"

namespace sturdy {

// Trains ordinary models on a kernel that has been learnt, and holds out their rows.
class Finisher {
 public:
  Finisher(const Lesson& lesson, const Response& response, const Settings& settings,
           const Guide& guide, const Runtime& runtime)
      : lesson_(lesson),
        response_(response),
        settings_(settings),
        guide_(guide),
        runtime_(runtime) {}

  // Trains on the data's `rows`, which are those of `space`.
  LearnedModel fit(const Space& space, const Indices& rows, const LossSpec& loss,
                   const Doubles& costs, Index rank) const;

  // The classifier on some rows of `matrix` whose cost and loss give the best held-out
  // probabilities. The search starts from the first loss at its matching cost.
  LearnedModel select(const KernelMatrix& matrix, const Indices& rows,
                      const std::vector<LossSpec>& losses) const;

 private:
  Response response_on(const Indices& rows) const;

  const Lesson& lesson_;
  const Response& response_;
  const Settings& settings_;
  const Guide& guide_;
  const Runtime& runtime_;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_FINISHER_H_
