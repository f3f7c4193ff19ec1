#ifndef STURDYSVM_CORE_TRACKING_RISK_H_
#define STURDYSVM_CORE_TRACKING_RISK_H_

#include <vector>

#include "core/tracking/algebra.h"

namespace sturdy::tracking {

// The risk of weights w is half of
//   sum_t (target_t - scenarios_t w)^2 + sum_i specific_i (w_i - anchor_i)^2,
// where each of the first `one_sided` scenarios counts only if the portfolio falls short in it.
struct Risk {
  Matrix scenarios;
  Vector target;
  Index one_sided;
  Vector specific;
  Vector anchor;

  Vector shortfall(const Indices& stocks, const Vector& weights) const;
  // 1 for the scenarios that count at these weights, and 0 for the others.
  Vector counted(const Indices& stocks, const Vector& weights) const;
  double value(const Indices& stocks, const Vector& weights) const;
};

// Counts only shortfalls in the first `periods` scenarios, and counts them twice, which is the same
// thing when errors are symmetric.
Risk downside_of(Risk risk, Index periods);

// The risk as w'Hw / 2 - linear'w plus a constant, with the counted scenarios fixed. A search
// of a wide market visits few stocks, so H's columns are made on demand.
class Quadratic {
 public:
  // Covers only the stocks in `scope`.
  Quadratic(const Risk& risk, Vector counted, const Indices& scope);

  const Vector& counted() const { return counted_; }
  const Vector& linear() const { return linear_; }
  const Vector& diagonal() const { return diagonal_; }
  const Vector& column(Index stock);
  // Makes every column in one product, which is many times faster per column.
  void make_all_columns(const Runtime& runtime);
  Matrix block(const Indices& stocks) const;
  Vector gradient(const Indices& stocks, const Vector& weights);

 private:
  const Risk* risk_;
  Vector counted_;
  Vector linear_;
  Vector diagonal_;
  std::vector<Vector> columns_;
};

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_RISK_H_
