#ifndef STURDYSVM_CORE_ONLINE_ERROR_HISTORY_H_
#define STURDYSVM_CORE_ONLINE_ERROR_HISTORY_H_

#include <cmath>

#include "core/online/store.h"

namespace sturdy::online {

// Sums of the errors in a fixed number of periods, which double in length when they run out.
class ErrorHistory {
 public:
  // `row` counts from 0.
  void add(Index row, double error) {
    while (row >= kPeriods * period_) merge_pairs();
    if (std::isnan(error)) return;
    double* sums = &sums_[row / period_ * kSums];
    sums[0] += 1;
    sums[1] += std::abs(error);
    sums[2] += error * error;
  }

  void archive(const Archive& field) {
    field("period", period_);
    field("error_sums", sums_);
    require_intact(period_ > 0);
    sums_.resize(kPeriods * kSums);
  }

 private:
  static constexpr Index kPeriods = 256;
  static constexpr Index kSums = 3;

  void merge_pairs() {
    Doubles merged(sums_.size());
    for (Index i = 0; i < kPeriods * kSums; ++i) {
      merged[i / kSums / 2 * kSums + i % kSums] += sums_[i];
    }
    sums_.swap(merged);
    period_ *= 2;
  }

  Index period_ = 1;
  Doubles sums_;
};

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_ERROR_HISTORY_H_
