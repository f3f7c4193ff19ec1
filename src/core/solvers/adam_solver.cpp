#include "core/solvers/adam_solver.h"

#include <numeric>
#include <random>

#include "core/data/statistics.h"

namespace sturdy {
namespace {

constexpr Index kBatch = 32;
constexpr double kFirstDecay = 0.9;
constexpr double kSecondDecay = 0.999;
// The steps between two looks at the objective, and the looks without a fall that halve the rate.
constexpr Index kShortestWindow = 200;
constexpr int kPatience = 3;
// How far f would move if the first step changed every coefficient the same way.
constexpr double kFirstMove = 20;

// Adam's running moments of the gradient.
class Moments {
 public:
  explicit Moments(Index size) : first_(size), second_(size) {}

  void step(const Doubles& gradient, double rate, Doubles& point) {
    first_bias_ *= kFirstDecay;
    second_bias_ *= kSecondDecay;
    const double length = rate * std::sqrt(1 - second_bias_) / (1 - first_bias_);
    for (Index i = 0; i < size_of(point); ++i) {
      first_[i] += (1 - kFirstDecay) * (gradient[i] - first_[i]);
      second_[i] += (1 - kSecondDecay) * (gradient[i] * gradient[i] - second_[i]);
      if (second_[i] > 0) point[i] -= length * first_[i] / std::sqrt(second_[i]);
    }
  }

 private:
  Doubles first_, second_;
  double first_bias_ = 1;
  double second_bias_ = 1;
};

class AdamSolver final : public KernelSolver {
 public:
  AdamSolver(const KernelMatrix& kernel, double max_iterations)
      : KernelSolver(kernel, max_iterations),
        rows_(sequence(kernel.size())),
        shuffled_(rows_),
        batch_size_(std::min(kBatch, kernel.size())) {}

  Status minimise(const Loss& loss, const Problem& problem, double tolerance,
                  Doubles& trace) override {
    const Index window = std::max(kShortestWindow, 2 * kernel_.size() / kBatch);
    double lowest = objective(evaluate(loss, problem, solution_), problem, solution_);
    trace.push_back(lowest);
    Doubles point = solution_.coef;
    point.push_back(solution_.intercept);
    Moments moments(size_of(point));
    double rate = first_rate();
    double moved = kInfinity;
    Solution last = solution_;
    int stalled = 0;
    while (moved > tolerance && has_budget()) {
      for (Index step = 0; step < window && has_budget(); ++step, ++iterations_) {
        kernel_.runtime().check_interrupt();
        moments.step(gradient(loss, problem, point), rate, point);
      }
      const Solution reached = solution_at(point);
      const double value = objective(evaluate(loss, problem, reached), problem, reached);
      moved = largest_change(last, reached);
      last = reached;
      if (value < lowest) {
        lowest = value;
        solution_ = reached;
        trace.push_back(value);
        stalled = 0;
      } else if (++stalled >= kPatience) {
        rate /= 2;
        stalled = 0;
      }
    }
    return {moved <= tolerance, moved, iterations_};
  }

 private:
  // It follows the median row, so that a wild one does not bring every step to a halt.
  double first_rate() const {
    const double typical = weighted_quantile(kernel_.diagonal(), Doubles(kernel_.size(), 1), 0.5);
    return kFirstMove / (1 + typical * static_cast<double>(kernel_.size()));
  }

  Indices draw_batch() {
    for (Index k = 0; k < batch_size_; ++k) {
      const auto left = static_cast<std::uint64_t>(kernel_.size() - k);
      std::swap(shuffled_[k], shuffled_[k + static_cast<Index>(random_() % left)]);
    }
    return {shuffled_.begin(), shuffled_.begin() + batch_size_};
  }

  // In the kernel's metric the gradient is r = coef + cost * slope of the loss in f. The plain
  // gradient, K r, has the same zeros but squares the condition number. Sampling all of r, and not
  // just the loss's part, makes the noise vanish at the optimum. The last entry is the intercept's.
  Doubles gradient(const Loss& loss, const Problem& problem, const Doubles& point) {
    const Index size = kernel_.size();
    const Index stride = simd::padded(size);
    const Indices batch = draw_batch();
    columns_.resize(batch_size_ * stride);
    kernel_.fill(rows_, batch, BlockLayout<double>{columns_.data(), stride});
    const double intercept = point[size];
    Doubles residuals(batch_size_);
    for (Index k = 0; k < batch_size_; ++k) {
      const Index i = batch[k];
      const double f = std::inner_product(point.begin(), point.end() - 1,
                                          columns_.begin() + k * stride, intercept);
      const double slope = loss.at(problem.sign[i] * (f - problem.target[i])).slope;
      residuals[k] = (point[i] + problem.cost[i] * problem.sign[i] * slope) *
                     static_cast<double>(size) / static_cast<double>(batch_size_);
    }
    Doubles result(size + 1);
    for (Index k = 0; k < batch_size_; ++k) result[batch[k]] = residuals[k];
    result[size] = std::accumulate(residuals.begin(), residuals.end(), 0.0) -
                   std::accumulate(point.begin(), point.end() - 1, 0.0) +
                   (problem.penalised_intercept ? intercept : 0);
    return result;
  }

  Solution solution_at(const Doubles& point) const {
    Solution at{{point.begin(), point.end() - 1}, {}, point.back()};
    at.sums = kernel_.multiply(at.coef, Precision::kDouble);
    at.squared_norm = std::inner_product(at.coef.begin(), at.coef.end(), at.sums.begin(), 0.0);
    return at;
  }

  static double largest_change(const Solution& from, const Solution& to) {
    double largest = 0;
    for (Index i = 0; i < size_of(from.sums); ++i) {
      largest =
          std::max(largest, std::abs(to.sums[i] + to.intercept - from.sums[i] - from.intercept));
    }
    return largest;
  }

  const Indices rows_;
  Indices shuffled_;
  const Index batch_size_;
  Doubles columns_;
  // A fixed seed makes the fit reproducible.
  std::mt19937_64 random_{1};
};

}  // namespace

std::unique_ptr<Solver> adam_solver(const KernelMatrix& kernel, double max_iterations) {
  return std::make_unique<AdamSolver>(kernel, max_iterations);
}

}  // namespace sturdy
