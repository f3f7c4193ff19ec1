#include "core/solvers/newton_solver.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include "core/solvers/low_rank.h"
#include "core/tune.h"

namespace sturdy {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

Eigen::Map<VectorXd> view(Doubles& values) { return {values.data(), size_of(values)}; }
Eigen::Map<const VectorXd> view(const Doubles& values) { return {values.data(), size_of(values)}; }

struct Step {
  Doubles coef;
  double intercept;
};

// Solves Newton's equations with the kernel replaced by L L' + diag(K - L L').
class Preconditioner {
 public:
  Preconditioner(const LowRank& factor, const Doubles& curvature, bool penalised)
      : factor_(factor), damping_(curvature.size()), weights_(curvature.size()) {
    view(damping_) =
        (1 + TUNE(fitc, 1) * view(curvature).array() * view(factor.residual()).array()).inverse();
    view(weights_) = view(curvature).cwiseProduct(view(damping_));
    const Doubles gram = factor.gram(weights_);
    const Index size = factor.columns();
    MatrixXd system = Eigen::Map<const MatrixXd>(gram.data(), size, size);
    system.diagonal().tail(size - 1).array() += 1;
    system(0, 0) += penalised ? 1 : 1e-9;
    // Rounding can leave the system just short of positive definite.
    for (double lift = 1e-7; cholesky_.compute(system).info() != Eigen::Success && lift < 1;
         lift *= 10) {
      system.diagonal() *= 1 + lift;
    }
  }

  // `imbalance` is the intercept's part of the residual.
  Step solve(const Doubles& residual, double imbalance) const {
    Doubles damped(residual.size());
    view(damped) = view(residual).cwiseProduct(view(damping_));
    Doubles reduced = factor_.transposed_times(damped);
    reduced[0] += imbalance;
    const VectorXd solved = cholesky_.solve(-view(reduced));
    view(reduced) = solved;
    Step step{factor_.times(reduced), reduced[0]};
    view(step.coef) = -view(damped) - view(weights_).cwiseProduct(view(step.coef));
    return step;
  }

 private:
  const LowRank& factor_;
  Doubles damping_;
  Doubles weights_;
  Eigen::LLT<MatrixXd> cholesky_;
};

class NewtonSolver final : public KernelSolver {
 public:
  NewtonSolver(const KernelMatrix& kernel, double max_iterations, double megabytes)
      : KernelSolver(kernel, max_iterations),
        megabytes_(megabytes),
        memory_(TUNE(mem, 8)),
        coefs_(kernel.size(), memory_),
        effects_(kernel.size(), memory_),
        intercepts_(memory_),
        norms_(memory_, memory_) {
    columns_ = TUNE(rank, 0.7) * std::sqrt(kernel.size() * kernel.work());
  }

  void rescale(double ratio) override {
    view(solution_.coef) *= ratio;
    view(solution_.sums) *= ratio;
    solution_.intercept *= ratio;
    update_norm();
  }

  Status minimise(const Loss& loss, const Problem& problem, double tolerance,
                  Doubles& trace) override {
    const Index n = problem.size();
    const double prior = problem.penalised_intercept ? 1 : 0;
    auto points = evaluate(loss, problem, solution_);
    double value = objective(points, problem, solution_);
    trace.push_back(value);
    Doubles residual(n), curvature(n), positive(n), slope(n);
    double gap = kInfinity, last = kInfinity;
    bool snapped = false;
    while (has_budget()) {
      kernel_.runtime().check_interrupt();
      iterations_ += 1;
      for (Index i = 0; i < n; ++i) {
        slope[i] = problem.cost[i] * problem.sign[i] * points[i].slope;
        residual[i] = solution_.coef[i] + slope[i];
        curvature[i] = problem.cost[i] * points[i].curvature;
        positive[i] = std::max(curvature[i], 0.0);
      }
      double drift =
          preconditioner_ ? (view(positive) - view(built_)).lpNorm<1>() / view(built_).sum() : 1;
      bool snap = !snapped && last < TUNE(snap, 0.03) && tolerance < TUNE(snap, 0.03) / 5;
      bool rebuild = !preconditioner_ || snap || (drift > TUNE(drift, 0.3) && age_ >= TUNE(age, 3));
      if (rebuild) {
        if (!factor_) {
          factor_ = LowRank::make(kernel_, std::min(columns_, n + 1), precision_);
          factor_->grow(problem.cost, TUNE(enough, 1));
        }
        preconditioner_ =
            std::make_unique<Preconditioner>(*factor_, positive, problem.penalised_intercept);
        built_ = positive;
        age_ = 0;
      }
      ++age_;
      if (snap) {
        snapped = true;
        Doubles idle(n);
        for (Index i = 0; i < n; ++i)
          idle[i] = slope[i] == 0 && positive[i] == 0 ? solution_.coef[i] : 0;
        if (view(idle).any()) {
          Step step = preconditioner_->solve(idle, -view(idle).sum());
          shift(step.coef);
          solution_.intercept += step.intercept;
          update_norm();
          points = evaluate(loss, problem, solution_);
          value = objective(points, problem, solution_);
          used_ = 0;
          if (TUNE(log, 0)) fprintf(stderr, "snap %.5f\n", value);
          continue;
        }
      }
      Step step = preconditioner_->solve(residual,
                                         prior * solution_.intercept - view(solution_.coef).sum());
      const Doubles product = kernel_.multiply(step.coef, precision_);
      const Index slot = used_++ % memory_, m = std::min(used_, memory_);
      auto remember = [&](const auto& coef, const auto& prod, double intercept) {
        coefs_.col(slot) = coef;
        effects_.col(slot) = prod.array() + intercept;
        intercepts_[slot] = intercept;
        norms_.col(slot).head(m) =
            coefs_.leftCols(m).transpose() * prod + prior * intercept * intercepts_.head(m);
        norms_.row(slot).head(m) = norms_.col(slot).head(m).transpose();
      };
      remember(view(step.coef), view(product), step.intercept);
      VectorXd gradient =
          effects_.leftCols(m).transpose() * view(residual) +
          intercepts_.head(m) * (prior * solution_.intercept - view(solution_.coef).sum());
      MatrixXd hessian =
          norms_.topLeftCorner(m, m) +
          effects_.leftCols(m).transpose() * (view(curvature).asDiagonal() * effects_.leftCols(m));
      hessian.diagonal() *= 1 + 1e-9;
      Eigen::LLT<MatrixXd> llt(hessian);
      bool convex = llt.info() == Eigen::Success;
      if (!convex) {
        hessian =
            norms_.topLeftCorner(m, m) +
            effects_.leftCols(m).transpose() * (view(positive).asDiagonal() * effects_.leftCols(m));
        hessian.diagonal() *= 1 + 1e-6;
        llt.compute(hessian);
      }
      VectorXd mix = llt.solve(-gradient);
      VectorXd d = coefs_.leftCols(m) * mix, e = effects_.leftCols(m) * mix;
      double db = intercepts_.head(m).dot(mix);
      e.array() -= db;
      const double linear = view(solution_.coef).dot(e), square = d.dot(e);
      Solution trial = solution_;
      double length = 1, reached;
      for (int k = 0; k < 30; ++k, length /= 2) {
        view(trial.sums) = view(solution_.sums) + length * e;
        trial.intercept = solution_.intercept + length * db;
        trial.squared_norm = solution_.squared_norm + length * (2 * linear + length * square);
        points = evaluate(loss, problem, trial);
        reached = objective(points, problem, trial);
        if (reached <= value + 0.25 * length * gradient.dot(mix) + 1e-14 * value) break;
      }
      view(trial.coef) += length * d;
      solution_ = trial;
      value = reached;
      trace.push_back(value);
      remember(d, e, db);
      const double moved = length * (e.array() + db).abs().maxCoeff();
      gap = std::max(moved, last);
      last = moved;
      if (TUNE(log, 0))
        fprintf(stderr,
                "it %.0f obj %.5f len %.2f moved %.4f rms %.5f u max %.4f rms %.4f nz %td cols %td "
                "drift %.2f %s%s\n",
                iterations_, value, length, moved, length * e.norm() / std::sqrt(n),
                view(residual).lpNorm<Eigen::Infinity>(), view(residual).norm() / std::sqrt(n),
                size_of(nonzero_positions(solution_.coef)), factor_->columns(), drift,
                rebuild ? "R" : "", convex ? "" : "N");
      if (gap <= tolerance) break;
    }
    return {gap <= tolerance, gap, iterations_};
  }

 private:
  double megabytes_;
  Index memory_, columns_, used_ = 0, age_ = 0;
  MatrixXd coefs_, effects_;
  VectorXd intercepts_;
  MatrixXd norms_;
  Doubles built_;
  std::unique_ptr<LowRank> factor_;
  std::unique_ptr<Preconditioner> preconditioner_;
};

}  // namespace

std::unique_ptr<Solver> newton_solver(const KernelMatrix& kernel, double max_iterations,
                                      double megabytes) {
  return std::make_unique<NewtonSolver>(kernel, max_iterations, megabytes);
}

}  // namespace sturdy
