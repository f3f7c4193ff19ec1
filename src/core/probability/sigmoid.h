#ifndef STURDYSVM_CORE_PROBABILITY_SIGMOID_H_
#define STURDYSVM_CORE_PROBABILITY_SIGMOID_H_

#include <cmath>

#include "core/types.h"

namespace sturdy {

// Turns a decision value into the probability of the second class, between floor and 1 - floor.
struct Sigmoid {
  double slope;
  double offset;
  double floor;

  double operator()(double decision) const {
    return floor + (1 - 2 * floor) / (1 + std::exp(-slope * decision - offset));
  }
};

struct LabelledDecision {
  double decision;
  bool second;  // whether the label is the second class
  double weight;
};

// Platt's scaling for labels of which some may be flipped, everywhere or among the most confident
// rows. Returns the curve for the true labels. The flip rate that fits best is too unsteady to use,
// since a high rate under a steep curve looks like none under a flat one. So the curves for a range
// of rates are averaged, each by its posterior probability.
Sigmoid fit_sigmoid(std::vector<LabelledDecision> rows);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_PROBABILITY_SIGMOID_H_
