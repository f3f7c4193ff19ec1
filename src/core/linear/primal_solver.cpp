#include "core/linear/primal_solver.h"

#include <utility>

#include "core/data/statistics.h"
#include "core/linear/line_search.h"
#include "core/vectors.h"

namespace sturdy {
namespace {

// The first width of a kink in a warm start, as a share of the typical argument.
constexpr double kWarmWidth = 0.1;
constexpr double kManyRows = 3e4;
// A tolerance from here on only asks for a start.
constexpr double kRough = 0.01;

// A change of (w, b), and of f at each row.
struct Direction {
  Doubles change;
  Doubles effect;
};

// The median size of the loss's argument, from a few rows.
double typical_argument(const Problem& problem, const Solution& solution) {
  Doubles sizes;
  for (Index i = 0; i < problem.size(); i += 1 + problem.size() / 256) {
    sizes.push_back(std::abs(solution.sums[i] + solution.intercept - problem.target[i]));
  }
  return weighted_quantile(sizes, {}, 0.75);
}

class PrimalSolver final : public Solver {
 public:
  PrimalSolver(const Basis& basis, std::unique_ptr<Hessian> hessian, double max_iterations)
      : basis_(basis),
        hessian_(std::move(hessian)),
        solution_(solution_on(basis, {}, 0)),
        max_iterations_(max_iterations) {}

  const Solution& solution() const override { return solution_; }

  void start_from(const Doubles& coef, double intercept) override {
    solution_ = solution_on(basis_, coef, intercept);
    multipliers_.clear();
  }

  void rescale(double ratio) override {
    view(solution_.coef) *= ratio;
    view(solution_.sums) *= ratio;
    solution_.intercept *= ratio;
    solution_.squared_norm *= ratio * ratio;
  }

  Status minimise(const Loss& loss, const Problem& problem, double tolerance,
                  Doubles& trace) override {
    SmoothedLoss terms(loss, problem, multipliers_, basis_.runtime());
    prior_ = problem.penalised_intercept ? 1 : 0;
    const auto record = [&](double value) {
      if (trace.empty() || value < trace.back()) trace.push_back(value);
    };
    double gap = kInfinity;
    if (terms.has_kink()) {
      // With few rows a small violation can still move f far, and steps are cheap.
      const double share = std::clamp(static_cast<double>(problem.size()) / kManyRows, 0.05, 1.0);
      gap = sharpen(terms, problem, tolerance < kRough ? share * tolerance : tolerance);
      center_intercept(loss, problem, tolerance, solution_);
      record(objective(evaluate(loss, problem, solution_), problem, solution_));
    } else {
      multipliers_.clear();
      gap = descend(terms, problem, tolerance, true, record);
    }
    std::copy(terms.coef().begin(), terms.coef().end(), solution_.coef.begin());
    return {gap <= tolerance, gap, iterations_};
  }

 private:
  auto slopes() { return view(solution_.coef).tail(basis_.columns()); }

  // Solves with ever narrower kinks, and returns the gap.
  double sharpen(SmoothedLoss& terms, const Problem& problem, double tolerance) {
    if (multipliers_.empty()) terms.infer_multipliers(solution_.coef);
    const double share = solution_.squared_norm == 0 ? 1 : kWarmWidth;
    double width = std::max(share * typical_argument(problem, solution_), tolerance / 2);
    bool last = false;
    while (true) {
      last = last || width <= tolerance / 2;
      terms.set_width(width);
      // Within a kink's width, a short step says little about the distance that is left.
      const double goal = last ? std::min(tolerance, width / 5) : width / 2;
      const double left = descend(terms, problem, goal, last, [](double) {});
      const double gap = 2 * terms.move_multipliers(solution_);
      if (left > goal) return std::max(gap, left);
      if (last && gap <= tolerance) return gap;
      last = gap <= tolerance;
      if (!last) width = std::max(width / 4, tolerance / 4);
    }
  }

  // Takes Newton steps until one is within `goal`, and returns its size. A row whose curvature
  // vanishes may have been all that kept a step short, so if `careful` such a step is not trusted.
  double descend(SmoothedLoss& terms, const Problem& problem, double goal, bool careful,
                 const std::function<void(double)>& record) {
    constexpr int kPatience = 8;
    if (careful && goal < kRough && drift_ > goal) {
      solution_.sums = basis_.times(slopes().data(), goal / 4);
      drift_ = 0;
    }
    drift_ = std::max(drift_, goal / 4);
    double losses = terms.evaluate(solution_, {}, 0).value;
    record(penalty() + losses);
    accuracy_ = goal / 4;
    Direction last;
    double size = kInfinity;
    int failures = 0;
    for (int step = 1; iterations_ < max_iterations_ && failures < 2; ++step) {
      basis_.runtime().check_interrupt();
      iterations_ += 1;
      if (step % kPatience == 0) hessian_->refine();
      const Doubles gradient = gradient_of(terms);
      hessian_->update(terms.curvature(), prior_);
      Direction direction{hessian_->solve(gradient), {}};
      view(direction.change) *= -1;
      direction.effect = basis_.times(direction.change.data(), accuracy_ / 4);
      view(direction.effect).array() += direction.change.back();
      const bool was_short = size <= goal;
      size = size_of_step(direction, problem);
      if (is_too_bold(direction, gradient, terms.curvature())) hessian_->refine();
      if (!last.change.empty()) make_conjugate(direction, last, gradient, terms.curvature());

      const Doubles before = careful && size <= goal ? terms.curvature() : Doubles();
      const double length = advance(terms, direction, gradient, losses);
      record(penalty() + losses);
      size *= std::max(length, 1.0);
      if (size <= goal && (was_short || !has_vanished(before, terms.curvature()))) return size;
      failures = length > 0 ? 0 : failures + 1;
      if (length == 0 || step == 2 * kPatience) accuracy_ = 0;
      last = length > 0 ? std::move(direction) : Direction();
    }
    return size;
  }

  double penalty() const {
    return (solution_.squared_norm + prior_ * solution_.intercept * solution_.intercept) / 2;
  }

  double penalty_product(const Doubles& a, const Doubles& b) const {
    const Index columns = basis_.columns();
    return view(a).head(columns).dot(view(b).head(columns)) + prior_ * a.back() * b.back();
  }

  Doubles gradient_of(const SmoothedLoss& terms) {
    Doubles gradient = basis_.transposed_times(terms.coef(), accuracy_);
    view(gradient) = slopes() - view(gradient);
    gradient.push_back(prior_ * solution_.intercept - view(terms.coef()).sum());
    return gradient;
  }

  // The largest change of f, relative to it where f is wild, in the rows that count.
  double size_of_step(const Direction& direction, const Problem& problem) const {
    constexpr double kOrdinary = 10;
    double size = 0;
    for (Index i = 0; i < problem.size(); ++i) {
      const double change = std::abs(direction.effect[i]);
      if (change <= size || problem.cost[i] == 0) continue;
      size = std::max(size, change / std::max(1.0, std::abs(solution_.sums[i]) / kOrdinary));
    }
    if (!view(direction.change).allFinite()) return kInfinity;
    return size;
  }

  static bool has_vanished(const Doubles& before, const Doubles& after) {
    for (Index i = 0; i < size_of(before); ++i) {
      if (before[i] > 0 && after[i] < before[i] / 10) return true;
    }
    return false;
  }

  // Whether the Hessian has missed much of the curvature along its own step.
  bool is_too_bold(const Direction& direction, const Doubles& gradient,
                   const Doubles& curvature) const {
    const double actual = view(curvature).cwiseMax(0).dot(view(direction.effect).cwiseAbs2());
    return actual > -2 * view(gradient).dot(view(direction.change));
  }

  // Makes up for an inexact Hessian, as conjugate gradients do. An exact one leaves nothing to add.
  void make_conjugate(Direction& direction, const Direction& last, const Doubles& gradient,
                      const Doubles& curvature) const {
    const auto weighted = view(last.effect).cwiseProduct(view(curvature));
    const double own = weighted.dot(view(last.effect)) + penalty_product(last.change, last.change);
    const double cross =
        weighted.dot(view(direction.effect)) + penalty_product(last.change, direction.change);
    const double behind = view(gradient).dot(view(last.change));
    const double ahead = view(gradient).dot(view(direction.change));
    const double share = -(cross + behind) / own;
    if (!(own > 0 && ahead + share * behind < ahead / 2)) return;
    view(direction.change) += share * view(last.change);
    view(direction.effect) += share * view(last.effect);
  }

  // Moves to the minimum along the direction, updates `losses`, and returns the step's length.
  double advance(SmoothedLoss& terms, const Direction& direction, const Doubles& gradient,
                 double& losses) {
    const double slope = view(gradient).dot(view(direction.change));
    if (!(slope < 0)) return 0;
    // The penalty's slope is taken as what the rows leave of the gradient's. That keeps the line
    // consistent with it, however both were rounded.
    const double linear = slope + view(terms.coef()).dot(view(direction.effect));
    const double square = penalty_product(direction.change, direction.change);
    const double length = line_search({losses, slope, 0}, [&](double t) {
      const LinePoint rows = terms.evaluate(solution_, direction.effect, t);
      losses = rows.value;
      return LinePoint{rows.value + t * (linear + t * square / 2), rows.slope + linear + t * square,
                       rows.curvature + square};
    });
    slopes() += length * view(direction.change).head(basis_.columns());
    view(solution_.sums).array() +=
        length * (view(direction.effect).array() - direction.change.back());
    solution_.intercept += length * direction.change.back();
    solution_.squared_norm = slopes().squaredNorm();
    return length;
  }

  const Basis& basis_;
  std::unique_ptr<Hessian> hessian_;
  Solution solution_;
  Doubles multipliers_;
  double prior_ = 0;
  double accuracy_ = 0;  // of products with the basis
  double drift_ = 0;     // the most that those may have left in the sums
  double iterations_ = 0;
  double max_iterations_;
};

}  // namespace

std::unique_ptr<Solver> primal_solver(const Basis& basis, std::unique_ptr<Hessian> hessian,
                                      double max_iterations) {
  return std::make_unique<PrimalSolver>(basis, std::move(hessian), max_iterations);
}

}  // namespace sturdy
