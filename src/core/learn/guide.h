#ifndef STURDYSVM_CORE_LEARN_GUIDE_H_
#define STURDYSVM_CORE_LEARN_GUIDE_H_

#include "core/learn/learner.h"
#include "core/machine/trainer.h"

// Carries a lesson over from the likelihood that it was learnt under to a machine's loss.
namespace sturdy {

Guide guide_from(const Lesson& lesson, const Response& response, Scaling scaling);

// The cost at which the loss pulls as hard, on average, as that likelihood.
double matching_cost(const Lesson& lesson, const Guide& guide, LossSpec spec);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_GUIDE_H_
