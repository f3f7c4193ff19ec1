#include "core/solvers/nu_solver.h"

#include <cmath>
#include <cstdio>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "core/data/statistics.h"

namespace sturdy {
namespace {

// Bisection alone would narrow any bracket to any tolerance in fewer.
constexpr int kMostProbes = 100;
// Each problem is solved to this share of the step that led to it: finer is undone by the next.
constexpr double kToleranceOverStep = 0.3;
// At this cost for a kernel of size 1, the margin is a tenth of LIBSVM's tolerance.
constexpr double kHighestNuCost = 1e4;

struct Probe {
  double place;
  double excess;     // positive below the root
  double tolerance;  // a rough solution is that of a place about half as far off
};

struct RootSearch {
  double lowest, highest;
  double start, first_step;
  double tolerance;
};

// The secant's next place, kept near enough to be trusted and within what the probes allow.
double next_place(const std::vector<Probe>& probes, const RootSearch& search) {
  const Probe& last = probes.back();
  const double direction = last.excess > 0 ? 1 : -1;
  double step = search.first_step;
  if (probes.size() > 1) {
    const Probe& before = probes[probes.size() - 2];
    const double run = last.place - before.place;
    const double slope = (last.excess - before.excess) / run;
    step = 3 * std::abs(run);
    if (slope < 0) step = std::min(step, std::abs(last.excess / slope));
  }
  double room = kInfinity;
  for (const Probe& probe : probes) {
    const double ahead = direction * (probe.place - last.place) + probe.tolerance / 2;
    if (direction * probe.excess <= 0 && ahead > 0) room = std::min(room, ahead);
  }
  if (step > 0.8 * room) step = room / 2;
  step = std::max(step, search.tolerance);
  return std::clamp(last.place + direction * step, search.lowest, search.highest);
}

// Finds where the falling function excess(place, tolerance) crosses zero, or the end of the range
// beyond which it does. The last call is at the place returned, and at the full tolerance. Returns
// nothing if it gives up.
template <typename Excess>
std::optional<Probe> find_root(const RootSearch& search, const Excess& excess) {
  std::vector<Probe> probes;
  double place = search.start;
  double step = search.first_step;
  for (int count = 0; count < kMostProbes; ++count) {
    const double tolerance = std::max(search.tolerance, kToleranceOverStep * step);
    const Probe probe{place, excess(place, tolerance), tolerance};
    const bool crossed = !probes.empty() && probe.excess * probes.back().excess <= 0;
    const bool blocked = place == (probe.excess > 0 ? search.highest : search.lowest);
    const bool found = blocked || (crossed && step <= 2 * search.tolerance);
    if (found && tolerance == search.tolerance) return probe;
    if (step == 0) probes.pop_back();
    probes.push_back(probe);
    place = next_place(probes, search);
    step = std::abs(place - probe.place);
  }
  return std::nullopt;
}

double sum_of(const Doubles& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

[[noreturn]] void refuse_nu(const char* format, double limit) {
  std::string message(300, '\0');
  message.resize(std::snprintf(message.data(), message.size(), format, limit));
  throw std::invalid_argument(message);
}

class NuSolver final : public Solver {
 public:
  NuSolver(std::unique_ptr<Solver> inner, double nu, bool classification, double kernel_size)
      : inner_(std::move(inner)),
        nu_(nu),
        classification_(classification),
        kernel_size_(kernel_size > 0 ? kernel_size : 1) {}

  Status minimise(const Loss& loss, const Problem& problem, double tolerance,
                  Doubles& trace) override {
    // The search and the solver each leave an error, and share the tolerance.
    tolerance /= 2;
    const bool found =
        classification_ ? find_cost(loss, problem, tolerance) : find_tube(problem, tolerance);
    status_.converged = status_.converged && found;
    trace.insert(trace.end(), trace_.begin(), trace_.end());
    return status_;
  }
  const Solution& solution() const override { return inner_->solution(); }
  void start_from(const Doubles& coef, double intercept) override {
    inner_->start_from(coef, intercept);
  }
  void rescale_costs(double ratio) override {
    if (!classification_) inner_->rescale_costs(ratio);
  }

 private:
  // Solves an ordinary problem, and returns how far the share of its coefficients is above nu. The
  // square roots make that nearly linear in the place.
  double excess(const Loss& loss, const Problem& problem, double tolerance) {
    trace_.clear();
    status_ = inner_->minimise(loss, problem, tolerance, trace_);
    double total = 0;
    for (Index i = 0; i < problem.size(); ++i) total += std::abs(inner_->solution().coef[i]);
    share_ = total / sum_of(problem.cost);
    return std::sqrt(share_) - std::sqrt(nu_);
  }

  bool find_tube(const Problem& problem, double tolerance) {
    Doubles distances = problem.target;
    const double median = weighted_quantile(distances, problem.cost, 0.5);
    for (double& distance : distances) distance = std::abs(distance - median);
    const double widest = *std::max_element(distances.begin(), distances.end());
    // A constant would need this tube, and a useful model about half of it.
    const double start = weighted_quantile(distances, problem.cost, 1 - nu_) / 2;
    const RootSearch search{0, widest, start, std::max(start / 2, tolerance), tolerance};
    const auto root = find_root(search, [&](double width, double rough) {
      const Arm arm = Arm::linear(1, width);
      return excess(*convex_loss({arm, arm}), problem, rough);
    });
    return root.has_value();
  }

  // The place is the log of the cost, in which a step moves the margins by about as much.
  bool find_cost(const Loss& hinge, const Problem& problem, double tolerance) {
    check_attainable(problem);
    const auto rows = static_cast<double>(problem.size());
    const double unit = rows / (sum_of(problem.cost) * kernel_size_);
    Problem scaled = problem;
    // At the lowest cost all the rows together move f by less than the tolerance.
    const RootSearch search{std::log(tolerance / rows), std::log(kHighestNuCost),
                            std::log(std::min(1.0, 1000 / rows)), 1, tolerance};
    const auto root = find_root(search, [&](double place, double rough) {
      const double cost = std::exp(place);
      if (cost_ > 0) inner_->rescale_costs(cost / cost_);
      cost_ = cost;
      for (Index i = 0; i < problem.size(); ++i) scaled.cost[i] = problem.cost[i] * unit * cost;
      return excess(hinge, scaled, rough);
    });
    if (root && root->place == search.highest && root->excess > 0) {
      refuse_nu("`nu` is too small: the classes overlap so much that it must be at least %.3f.",
                std::ceil(1000 * share_) / 1000);
    }
    return root.has_value();
  }

  // The two classes' coefficients cancel, so the smaller class bounds their total.
  void check_attainable(const Problem& problem) const {
    double lean = 0;
    for (Index i = 0; i < problem.size(); ++i) lean += problem.sign[i] * problem.cost[i];
    const double most = 1 - std::abs(lean) / sum_of(problem.cost);
    if (!problem.penalised_intercept && nu_ > most * (1 + 1e-12)) {
      refuse_nu("`nu` is too large: it can be at most %.4f, twice the smaller class's share.",
                std::floor(1e4 * most + 1e-6) / 1e4);
    }
  }

  std::unique_ptr<Solver> inner_;
  double nu_;
  bool classification_;
  double kernel_size_;
  double cost_ = 0;  // of the last problem solved, as are the rest
  double share_ = 0;
  Status status_;
  Doubles trace_;
};

}  // namespace

std::unique_ptr<Solver> with_support_share(std::unique_ptr<Solver> inner, LossSpec spec,
                                           const LossContext& context,
                                           const std::function<Doubles()>& diagonal) {
  if (std::find(spec.names.begin(), spec.names.end(), "nu") == spec.names.end()) return inner;
  const double kernel_size = weighted_quantile(diagonal(), {}, 0.5);
  return std::make_unique<NuSolver>(std::move(inner), spec.given("nu"), context.classification,
                                    kernel_size);
}

}  // namespace sturdy
