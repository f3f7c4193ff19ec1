#include "core/solvers/kernel_solver.h"

#include <numeric>

namespace sturdy {
namespace {

// Beyond this, products of kernel values overflow in single precision.
constexpr double kLargestSingle = 1e15;
// So few rows gain nothing from single precision.
constexpr Index kFewRows = 128;

Precision first_precision(const KernelMatrix& kernel) {
  const Doubles& rounding = kernel.rounding();
  const double largest = *std::max_element(rounding.begin(), rounding.end());
  const double diagonal = *std::max_element(kernel.diagonal().begin(), kernel.diagonal().end());
  const bool safe = std::max(largest, diagonal) < kLargestSingle && diagonal > 1 / kLargestSingle;
  return safe && kernel.size() > kFewRows ? Precision::kSingle : Precision::kDouble;
}

}  // namespace

KernelSolver::KernelSolver(const KernelMatrix& kernel, double max_iterations)
    : kernel_(kernel),
      solution_{Doubles(kernel.size()), Doubles(kernel.size())},
      precision_(first_precision(kernel)),
      max_iterations_(max_iterations) {}

void KernelSolver::start_from(const Doubles& coef, double intercept) {
  solution_ = {Doubles(kernel_.size()), Doubles(kernel_.size()), intercept};
  rounding_ = 0;
  if (!coef.empty()) shift(coef);
  update_norm();
}

void KernelSolver::adopt(const KernelSolver& other) {
  solution_ = other.solution_;
  rounding_ = other.rounding_;
  if (precision_ == Precision::kDouble && other.precision_ != precision_) switch_to_double();
}

void KernelSolver::add_rounding(double error) { rounding_ = std::hypot(rounding_, error); }

bool KernelSolver::needs_double(double gap, double tolerance) const {
  return precision_ == Precision::kSingle && rounding_ > tolerance / 2 &&
         gap < std::max(4 * rounding_, tolerance);
}

void KernelSolver::switch_to_double() {
  precision_ = Precision::kDouble;
  solution_.sums = kernel_.multiply(solution_.coef, precision_);
  update_norm();
}

void KernelSolver::shift(const Doubles& change) {
  const Indices moved = nonzero_positions(change);
  if (moved.empty()) return;
  const Doubles effect = kernel_.multiply(change, precision_);
  for (Index i = 0; i < kernel_.size(); ++i) {
    solution_.coef[i] += change[i];
    solution_.sums[i] += effect[i];
  }
  add_rounding(kernel_.single_precision_error(moved, gather(change, moved)));
}

void KernelSolver::stretch(double ratio) {
  for (double& coef : solution_.coef) coef *= ratio;
  for (double& sum : solution_.sums) sum *= ratio;
  rounding_ *= ratio;
  update_norm();
}

void KernelSolver::update_norm() {
  const Doubles& coef = solution_.coef;
  solution_.squared_norm =
      std::inner_product(coef.begin(), coef.end(), solution_.sums.begin(), 0.0);
}

}  // namespace sturdy
