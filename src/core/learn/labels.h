#ifndef STURDYSVM_CORE_LEARN_LABELS_H_
#define STURDYSVM_CORE_LEARN_LABELS_H_

#include "core/learn/blocks.h"

namespace sturdy {

// Fits a job's labels under a probit likelihood, by expectation propagation: each label is replaced
// by the square loss that would move its held-out belief as far. The losses are kept, so one round
// is enough for rows that have been fitted before.
void fit_labels(const Job& job, const Doubles& evidence, Block& block);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_LABELS_H_
