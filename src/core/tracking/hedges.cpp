#include "core/tracking/hedges.h"

#include <algorithm>
#include <utility>

namespace sturdy::tracking {

Hedges::Hedges(Quadratic& quadratic, double stiffness)
    : quadratic_(&quadratic),
      stiffness_(stiffness),
      sweeps_(quadratic.diagonal().size()),
      unexplained_(quadratic.diagonal().array() + stiffness) {}

void Hedges::hold(const Indices& stocks, const Runtime& runtime) {
  std::vector<bool> wanted(sweeps_.size());
  for (const Index stock : stocks) wanted[stock] = true;
  for (const Index stock : Indices(held_)) {
    runtime.check_interrupt();
    if (!wanted[stock]) remove(stock);
  }
  for (const Index stock : stocks) {
    runtime.check_interrupt();
    if (sweeps_[stock].coefficients.size() == 0) add(stock);
  }
}

void Hedges::add(Index stock) {
  const Vector covariances = hedged_slopes(quadratic_->column(stock).array() + stiffness_);
  const double variance = std::max(covariances[stock], 1e-14 * quadratic_->diagonal()[stock]);
  Sweep added{covariances / variance, Vector::Zero(covariances.size())};
  added.inverse[stock] = 1 / variance;
  for (const Index other : held_) {
    added.inverse[other] = -sweeps_[other].coefficients[stock] / variance;
  }
  for (const Index other : held_) {
    Sweep& sweep = sweeps_[other];
    const double share = sweep.coefficients[stock];
    sweep.coefficients -= share * added.coefficients;
    for (const Index row : held_) sweep.inverse[row] -= share * added.inverse[row];
    sweep.inverse[stock] = added.inverse[other];
  }
  unexplained_ -= covariances.cwiseProduct(added.coefficients);
  sweeps_[stock] = std::move(added);
  held_.push_back(stock);
}

void Hedges::remove(Index stock) {
  held_.erase(std::find(held_.begin(), held_.end(), stock));
  const Sweep removed = std::exchange(sweeps_[stock], Sweep{});
  for (const Index other : held_) {
    Sweep& sweep = sweeps_[other];
    const double share = removed.inverse[other] / removed.inverse[stock];
    sweep.coefficients -= share * removed.coefficients;
    for (const Index row : held_) sweep.inverse[row] -= share * removed.inverse[row];
  }
  unexplained_ += removed.coefficients.cwiseAbs2() / removed.inverse[stock];
}

Vector Hedges::hedged_slopes(const Vector& slopes) const {
  Vector hedged = slopes;
  for (const Index stock : held_) hedged -= slopes[stock] * coefficients(stock);
  return hedged;
}

}  // namespace sturdy::tracking
