#include "core/machine/kernel_space.h"

#include <utility>

#include "core/kernels/cached_matrix.h"
#include "core/solvers/adam_solver.h"
#include "core/solvers/dual_solver.h"
#include "core/solvers/half_quadratic.h"
#include "core/solvers/newton_solver.h"

namespace sturdy {
namespace {

constexpr double kKernelNewtonIterations = 2000;
constexpr double kAdamIterations = 2e5;

class KernelSpace final : public Space {
 public:
  KernelSpace(std::unique_ptr<KernelMatrix> matrix, Indices rows)
      : matrix_(std::move(matrix)), rows_(std::move(rows)) {}

  std::unique_ptr<Space> subset(const Indices& rows) const override {
    return std::make_unique<KernelSpace>(matrix_->subset(rows), gather(rows_, rows));
  }

  Doubles diagonal() const override { return matrix_->diagonal(); }

  std::unique_ptr<Solver> solver(const Loss& loss, const Settings& settings) const override {
    if (settings.method == Method::kAdam) {
      return adam_solver(*matrix_, settings.iterations_or(kAdamIterations));
    }
    const bool smooth = !loss.base().has_kink();
    if (settings.method == Method::kNewton || (settings.method == Method::kAuto && smooth)) {
      return newton_solver(*matrix_, settings.iterations_or(kKernelNewtonIterations),
                           settings.working_megabytes);
    }
    const double steps = settings.iterations_or(2e7 + 2000 * static_cast<double>(rows_.size()));
    const bool by_gain = settings.method == Method::kClipDcd;
    return half_quadratic(std::make_unique<DualSolver>(*matrix_, steps, by_gain),
                          settings.max_rounds);
  }

  Function function(const Solution& solution) const override {
    const Indices support = nonzero_positions(solution.coef);
    return {gather(rows_, support), gather(solution.coef, support), {}, solution.intercept};
  }

 private:
  std::unique_ptr<KernelMatrix> matrix_;
  Indices rows_;
};

}  // namespace

std::unique_ptr<Space> kernel_space(std::unique_ptr<KernelMatrix> matrix, double megabytes) {
  check_diagonal(matrix->diagonal());
  Indices rows = sequence(matrix->size());
  return std::make_unique<KernelSpace>(cache_if_worthwhile(std::move(matrix), megabytes),
                                       std::move(rows));
}

}  // namespace sturdy
