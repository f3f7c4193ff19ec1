#ifndef STURDYSVM_CORE_PROBABILITY_SIGMOID_H_
#define STURDYSVM_CORE_PROBABILITY_SIGMOID_H_

#include <cmath>

#include "core/types.h"

namespace sturdy {

// Turns a decision value into the probability of the second class, between floor and 1 - floor.
// Only models saved in format 1 have a floor.
struct Sigmoid {
  double slope;
  double offset;
  double floor = 0;

  double operator()(double decision) const {
    return floor + (1 - 2 * floor) / (1 + std::exp(-slope * decision - offset));
  }
};

struct LabelledDecision {
  double decision;
  bool second;  // whether the label is the second class
  double weight;
};

// Platt's scaling: the logistic regression of the labels on the decision values, with a weak prior
// that keeps the slope positive, and finite when the classes are separated. The weights
// stand for `count` rows, or if that is 0, for as many as there are.
Sigmoid fit_sigmoid(std::vector<LabelledDecision> rows, double count = 0);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_PROBABILITY_SIGMOID_H_
