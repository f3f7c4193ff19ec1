#ifndef STURDYSVM_CORE_PROBABILITY_PAIRWISE_H_
#define STURDYSVM_CORE_PROBABILITY_PAIRWISE_H_

#include "core/probability/sigmoid.h"
#include "core/runtime.h"

namespace sturdy {

// A column of decision values for each pair of classes, in the order (0, 1), (0, 2), ..., (1, 2).
struct PairDecisions {
  const double* values;
  Index rows;
  Index classes;
};

// A sigmoid for each pair, from the rows of its two classes. `labels` count from 0.
std::vector<Sigmoid> fit_sigmoids(const PairDecisions& decisions, const std::vector<int>& labels,
                                  const Doubles& weights, const Runtime& runtime);

// Writes a column of probabilities for each class. With r(a, b) the probability of a against b,
// they minimise the sum of (r(b, a) p[a] - r(a, b) p[b])^2: Wu, Lin and Weng's second method.
void couple(const PairDecisions& decisions, const std::vector<Sigmoid>& sigmoids,
            const Runtime& runtime, double* out);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_PROBABILITY_PAIRWISE_H_
