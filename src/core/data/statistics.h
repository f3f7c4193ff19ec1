#ifndef STURDYSVM_CORE_DATA_STATISTICS_H_
#define STURDYSVM_CORE_DATA_STATISTICS_H_

#include "core/types.h"

// Weights are frequencies: a weight of 2 equals a repeated value. Empty weights mean 1 each.

namespace sturdy {

// The standard deviation of a normal variable over its median absolute deviation.
constexpr double kSdPerMedianDistance = 1.4826;

// The value that has the share `prob` of the weight below it, or the middle of the two that do
// (R's type 2). Takes linear time. NaN if there is no value of positive weight.
double weighted_quantile(const Doubles& values, const Doubles& weights, double prob);

// The positions that sort the values, with ties in their given order.
Indices sorted_order(const Doubles& values);

struct Moments {
  double mean, sd;
};

// The variance's denominator is the total weight less min(1, smallest positive weight). Holds for
// values whose squares would overflow or underflow. One value has an sd of 0.
Moments weighted_moments(const Doubles& values, const Doubles& weights);

// The weight that weighted_moments() takes off the total.
double weight_of_one_row(const Doubles& weights);

// Values that someone else owns, and a weight of zeros that are not stored.
struct Sample {
  const double* values = nullptr;
  const double* weights = nullptr;
  Index size = 0;
  double zeros = 0;
  double one_row = 1;

  // Calls visit(value, weight) wherever the weight is positive.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    if (weights == nullptr) {
      for (Index i = 0; i < size; ++i) visit(values[i], 1.0);
    } else {
      for (Index i = 0; i < size; ++i) {
        if (weights[i] > 0) visit(values[i], weights[i]);
      }
    }
    if (zeros > 0) visit(0.0, zeros);
  }
};

struct Summary {
  Moments moments;
  double skewness, kurtosis;
};

// Of the values in [from, to], in two passes.
Summary summarise(const Sample& sample, double from = -kInfinity, double to = kInfinity);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_DATA_STATISTICS_H_
