#include "core/machine/basis_space.h"

#include <utility>

#include "core/kernels/kernel_matrix.h"
#include "core/linear/coordinate_solver.h"
#include "core/linear/primal_solver.h"
#include "core/solvers/half_quadratic.h"

namespace sturdy {
namespace {

constexpr double kNewtonIterations = 2000;
constexpr double kFewestPasses = 30;
constexpr double kMostPasses = 1000;

// The passes of coordinate descent that take about as long as Newton's method with factorising.
double passes_like_newton(const SparseBasis& basis) {
  const auto rows = static_cast<double>(basis.rows());
  const auto size = static_cast<double>(basis.columns());
  const double newton = size * size * (2 * std::min(rows, 20 * size) + 20 * size);
  return newton / (4 * rows * basis.work());
}

class BasisSpace final : public Space {
 public:
  BasisSpace(std::unique_ptr<Basis> basis, Indices rows, Doubles shift)
      : basis_(std::move(basis)), rows_(std::move(rows)), shift_(std::move(shift)) {}

  std::unique_ptr<Space> subset(const Indices& rows) const override {
    return std::make_unique<BasisSpace>(basis_->subset(rows), gather(rows_, rows), shift_);
  }

  Doubles diagonal() const override { return basis_->squared_norms(); }

  std::unique_ptr<Solver> solver(const Loss& loss, const Settings& settings) const override {
    const double steps = settings.iterations_or(kNewtonIterations);
    const auto* const sparse = dynamic_cast<const SparseBasis*>(basis_.get());
    const bool wide = sparse != nullptr && basis_->columns() > kMostFactoredColumns;
    auto newton = primal_solver(
        *basis_, wide ? iterative_hessian(*sparse) : factored_hessian(*basis_), steps);
    if (loss.shape() == Loss::Shape::kOther) return newton;
    const double passes = sparse == nullptr ? 0
                          : wide            ? kMostPasses
                                            : std::min(passes_like_newton(*sparse), kMostPasses);
    if (passes < kFewestPasses) return newton;
    return half_quadratic(coordinate_solver(*sparse, std::min(passes, steps), std::move(newton)),
                          settings.max_rounds);
  }

  Function function(const Solution& solution) const override {
    Function function = basis_->function(solution, rows_);
    for (Index k = 0; k < size_of(shift_); ++k)
      function.intercept -= shift_[k] * function.slopes[k];
    return function;
  }

 private:
  std::unique_ptr<Basis> basis_;
  Indices rows_;
  Doubles shift_;
};

}  // namespace

std::unique_ptr<Space> basis_space(std::unique_ptr<Basis> basis, Doubles shift) {
  check_diagonal(basis->squared_norms());
  Indices rows = sequence(basis->rows());
  return std::make_unique<BasisSpace>(std::move(basis), std::move(rows), std::move(shift));
}

}  // namespace sturdy
