#include "core/linear/coordinate_solver.h"

#include <cstdint>
#include <utility>

#include "core/data/statistics.h"
#include "core/solvers/conjugate.h"
#include "core/vectors.h"

namespace sturdy {
namespace {

// Rows that were set aside are visited again once the gap has fallen to this share.
constexpr double kWakeAfter = 0.03;

// All that a visit needs, in one cache line.
struct Row {
  Conjugate conjugate;
  double coef;
  double squared_norm;
  double along_center;
  Index index;
};

// The coefficient that minimises the dual, where f is the row's value and `stiffness` how fast that
// follows the coefficient.
double best_coef(const Row& row, double f, double stiffness, bool rises) {
  double coef = row.coef;
  while (true) {
    const Piece piece = rises ? row.conjugate.rising(coef) : row.conjugate.falling(coef);
    const double slope = f + stiffness * (coef - row.coef) + piece.slope;
    if (!(rises ? slope < 0 : slope > 0)) return coef;
    const double wanted = coef - slope / (stiffness + piece.curvature);
    if (rises ? wanted <= piece.end : wanted >= piece.end) return wanted;
    coef = piece.end;
  }
}

class CoordinateSolver final : public Solver {
 public:
  CoordinateSolver(const SparseBasis& basis, double patience, std::unique_ptr<Solver> fallback)
      : basis_(basis),
        entries_(basis.entries()),
        patience_(patience),
        fallback_(std::move(fallback)),
        solution_(solution_on(basis, {}, 0)),
        center_norm_(view(basis.center()).squaredNorm()),
        along_center_(center_norm_ > 0 ? basis.times(basis.center().data(), 0)
                                       : Doubles(basis.rows())),
        typical_norm_(weighted_quantile(basis.squared_norms(), {}, 0.5)) {}

  const Solution& solution() const override { return gave_up_ ? fallback_->solution() : solution_; }

  void start_from(const Doubles& coef, double intercept) override {
    if (gave_up_) return fallback_->start_from(coef, intercept);
    solution_ = solution_on(basis_, coef, intercept);
  }

  void rescale(double ratio) override {
    if (gave_up_) fallback_->rescale(ratio);
  }

  Status minimise(const Loss& loss, const Problem& problem, double tolerance,
                  Doubles& trace) override {
    if (!gave_up_) {
      begin(loss.base(), problem);
      const double gap = descend(problem.penalised_intercept, tolerance);
      finish();
      if (gap <= tolerance) {
        center_intercept(loss, problem, tolerance, solution_);
        trace.push_back(objective(evaluate(loss, problem, solution_), problem, solution_));
        return {true, gap, passes_};
      }
      gave_up_ = true;
      fallback_->start_from(solution_.coef, solution_.intercept);
    }
    Status status = fallback_->minimise(loss, problem, tolerance, trace);
    status.iterations += passes_;
    return status;
  }

 private:
  void begin(const Piecewise& loss, const Problem& problem) {
    rows_.clear();
    rows_.reserve(problem.size());
    Doubles coef(problem.size());
    for (Index i = 0; i < problem.size(); ++i) {
      if (problem.cost[i] == 0) continue;
      const Conjugate conjugate(loss, problem, i);
      coef[i] = std::clamp(solution_.coef[i], conjugate.lowest(), conjugate.highest());
      rows_.push_back({conjugate, coef[i], basis_.squared_norms()[i], along_center_[i], i});
    }
    w_ = basis_.transposed_times(coef, 0);
    total_ = view(coef).sum();
    w_along_center_ = view(w_).dot(view(basis_.center()));
    view(w_) += total_ * view(basis_.center());
  }

  // A free intercept is a penalised one whose prior is centred again after each pass, which drives
  // the sum of the coefficients to zero.
  double descend(bool penalised, double tolerance) {
    const Index all = size_of(rows_);
    const double limit = passes_ + patience_;
    double ease = penalised ? 1 : 0.1 * (typical_norm_ > 0 ? typical_norm_ : 1);
    double anchor = penalised ? 0 : solution_.intercept - ease * total_;
    Index active = all;
    double gap = kInfinity;
    double wake_at = tolerance;
    while (passes_ < limit) {
      const bool complete = active == all;
      passes_ += (static_cast<double>(active) + 10) / (static_cast<double>(all) + 10);
      gap = 2 * sweep(active, anchor, ease, gap / 2);
      // The active rows may be unable to balance the sum, so it has no say in waking the others.
      const double among_rows = gap;
      solution_.intercept = anchor + ease * total_;
      if (!penalised) {
        anchor = solution_.intercept;
        gap = std::max(gap, ease * std::abs(total_));
        if (gap <= tolerance && !is_balanced()) {
          ease *= 2;
          gap = 2 * tolerance;
        }
      }
      if (complete && gap <= tolerance) return gap;
      if (complete) wake_at = std::max(0.8 * tolerance, gap * kWakeAfter);
      if (among_rows <= wake_at) active = all;
    }
    return kInfinity;
  }

  bool is_balanced() const {
    double largest = 0;
    for (const Row& row : rows_) largest = std::max(largest, std::abs(row.coef));
    return std::abs(total_) <= 0.01 * largest;
  }

  // Visits the active rows in a random order, and returns their largest violation. Rows that are
  // content by more than `margin` go behind the active ones.
  double sweep(Index& active, double anchor, double ease, double margin) {
    constexpr Index kAhead = 4;
    shuffle(active);
    double largest = 0;
    Index kept = 0;
    for (Index at = 0; at < active; ++at) {
      if (at % 4096 == 0) basis_.runtime().check_interrupt();
      if (at + 2 * kAhead < active) {
        __builtin_prefetch(&entries_.starts[rows_[at + 2 * kAhead].index]);
        prefetch(rows_[at + kAhead].index);
      }
      Row& row = rows_[at];
      const double f = entries_.dot(row.index, w_.data()) - w_along_center_ + anchor +
                       total_ * (ease - row.along_center - center_norm_);
      const double rise = -f - row.conjugate.rising(row.coef).slope;
      const double violation = std::max(rise, f + row.conjugate.falling(row.coef).slope);
      if (violation < -margin) continue;
      if (violation > 0) {
        largest = std::max(largest, violation);
        const double coef = best_coef(row, f, row.squared_norm + ease, rise > 0);
        const double change = coef - row.coef;
        row.coef = coef;
        entries_.add_to(row.index, change, w_.data());
        total_ += change;
        w_along_center_ += change * row.along_center;
      }
      std::swap(row, rows_[kept++]);
    }
    active = kept;
    return largest;
  }

  // Unless this is inlined, g++ drops it for having no effect.
  __attribute__((always_inline)) void prefetch(Index row) const {
    const Index first = entries_.starts[row];
    const Index end = std::min(entries_.starts[row + 1], first + 128);
    for (Index at = first; at < end + 7; at += 8)
      __builtin_prefetch(entries_.values.data() + std::min(at, end));
    for (Index at = first; at < end + 15; at += 16)
      __builtin_prefetch(entries_.columns.data() + std::min(at, end));
  }

  void shuffle(Index count) {
    for (Index i = count; i > 1; --i) {
      random_ = random_ * 6364136223846793005U + 1442695040888963407U;
      std::swap(rows_[i - 1], rows_[(random_ >> 32) * static_cast<std::uint64_t>(i) >> 32]);
    }
  }

  void finish() {
    Doubles coef(basis_.rows());
    for (const Row& row : rows_) coef[row.index] = row.coef;
    view(w_) -= total_ * view(basis_.center());
    coef.insert(coef.end(), w_.begin(), w_.end());
    solution_ = solution_on(basis_, coef, solution_.intercept);
  }

  const SparseBasis& basis_;
  const CompressedRows& entries_;
  double patience_;
  std::unique_ptr<Solver> fallback_;
  Solution solution_;
  double center_norm_;
  Doubles along_center_;  // each centred row times the centre
  double typical_norm_;
  bool gave_up_ = false;
  double passes_ = 0;
  std::uint64_t random_ = 1;

  std::vector<Row> rows_;
  Doubles w_;                  // without its centring, which is total_ times the centre
  double total_ = 0;           // of the coefficients
  double w_along_center_ = 0;  // with its centring
};

}  // namespace

std::unique_ptr<Solver> coordinate_solver(const SparseBasis& basis, double patience,
                                          std::unique_ptr<Solver> fallback) {
  return std::make_unique<CoordinateSolver>(basis, patience, std::move(fallback));
}

}  // namespace sturdy
