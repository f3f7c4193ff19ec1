#include "core/solvers/dual_solver.h"

#include <numeric>
#include <utility>

#include "core/solvers/working_set.h"

namespace sturdy {
namespace {

// The share of the gap that a set leaves. Going further is undone by the next set, if there is one.
constexpr double kGapLeft = 0.1;
constexpr double kGapLeftOfAll = 0.03;
constexpr double kToleranceShare = 0.7;
constexpr double kMostStepsPerSet = 50000;
// Sleepers may be wrong, so they are woken once the others have cost this many times as much.
constexpr double kWorkBeforeWaking = 4;
// A set of this many rows has its kernel values in L2 cache.
constexpr Index kSmallestSet = 512;
constexpr Index kLargestSet = 1280;
constexpr Index kNewcomers = 256;  // at least, in each working set

double total(const Doubles& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

// Takes `excess` off the coefficients' total, by zeroing those of its sign that cost least to lose.
void balance(const Piecewise& loss, const Problem& problem, const Doubles& sums, double excess,
             Doubles& coef) {
  const double sign = excess > 0 ? 1 : -1;
  std::vector<std::pair<double, Index>> heap;
  double mass = 0;
  for (Index i = 0; i < problem.size(); ++i) {
    if (sign * coef[i] <= 0) continue;
    const Conjugate conjugate(loss, problem, i);
    const Piece piece = sign > 0 ? conjugate.falling(coef[i]) : conjugate.rising(coef[i]);
    heap.emplace_back(sign * (sums[i] + piece.slope), i);
    mass += sign * coef[i];
  }
  std::make_heap(heap.begin(), heap.end());
  for (; !heap.empty() && sign * excess > 1e-13 * mass; heap.pop_back()) {
    std::pop_heap(heap.begin(), heap.end());
    double& value = coef[heap.back().second];
    const double cut = sign * std::min(sign * value, sign * excess);
    value -= cut;
    excess -= cut;
  }
}

Indices free_positions(const ActiveSet& active) {
  Indices positions;
  for (Index p = 0; p < active.size() && size_of(positions) < kLargestSet; ++p) {
    if (active.is_free(p)) positions.push_back(p);
  }
  return positions;
}

}  // namespace

void DualSolver::start_from(const Doubles& coef, double intercept) {
  KernelSolver::start_from(coef, intercept);
  at_bound_.clear();
}

// Once bounds hold the coefficients, the free ones too grow about in step with the cost.
void DualSolver::rescale_costs(double ratio) {
  stretched_ = std::find(at_bound_.begin(), at_bound_.end(), 1) != at_bound_.end();
  if (stretched_) stretch(ratio);
}

Status DualSolver::minimise(const Loss& loss, const Problem& problem, double tolerance,
                            Doubles& trace) {
  make_feasible(loss.base(), problem);
  double gap = descend(loss.base(), problem, tolerance);
  if (precision_ == Precision::kSingle && (gap > tolerance || needs_double(0, tolerance))) {
    switch_to_double();
    gap = descend(loss.base(), problem, tolerance);
  }
  finish(loss.base(), problem);
  trace.push_back(objective(evaluate(loss, problem, solution_), problem, solution_));
  return {gap <= tolerance, std::max(gap, 0.0), iterations_};
}

// The bounds may have moved since the last call. A coefficient that was on one stays on it.
void DualSolver::make_feasible(const Piecewise& loss, const Problem& problem) {
  Doubles coef = solution_.coef;
  for (Index i = 0; i < problem.size(); ++i) {
    const Conjugate conjugate(loss, problem, i);
    const double bound = coef[i] > 0 ? conjugate.highest() : conjugate.lowest();
    const bool follows = !at_bound_.empty() && at_bound_[i] && std::isfinite(bound);
    if (follows || std::abs(coef[i]) > std::abs(bound)) coef[i] = bound;
  }
  if (!problem.penalised_intercept) {
    balance(loss, problem, solution_.sums, total(coef) - total_, coef);
  }
  Doubles change(coef.size());
  for (Index i = 0; i < problem.size(); ++i) change[i] = coef[i] - solution_.coef[i];
  shift(change);
  solution_.coef = coef;
}

// Runs until the gap, which it returns, is within the tolerance, or this precision can do no more.
double DualSolver::descend(const Piecewise& loss, const Problem& problem, double tolerance) {
  const bool penalised = problem.penalised_intercept;
  ActiveSet active(kernel_, loss, problem, solution_, precision_);
  Indices positions;
  bool moved = true;
  while (true) {
    kernel_.runtime().check_interrupt();
    SlopeRange range = active.range();
    const double middle = penalised ? -total(solution_.coef) : range.middle();
    const double gap =
        SlopeRange{range.lowest_rise - middle, range.highest_fall - middle}.gap(penalised);
    const bool stop = !(gap > tolerance) || !moved || !has_budget() || needs_double(gap, tolerance);
    if (stop || active.work_over_waking() > kWorkBeforeWaking) {
      const bool complete = active.is_complete();
      active.wake(positions);
      if (complete) return gap;
      moved = true;
      continue;
    }
    if (std::exchange(stretched_, false)) {
      // Stretching has scaled f too. The free rows alone can put most of that right.
      positions = free_positions(active);
      if (!positions.empty()) solve_block(loss, problem, active, positions, middle, gap / 10);
      continue;
    }
    // Free rows that are split between sets converge slowly, so the set grows to hold them.
    const Index size =
        std::clamp<Index>(simd::padded(size_of(positions) + kNewcomers), kSmallestSet, kLargestSet);
    range = {middle - gap / 2, middle + gap / 2};
    if (active.size() > size / 4) active.shrink(range, positions);
    positions.resize(std::min<Index>(size_of(positions), size - kNewcomers));
    positions = choose_working_set(active, range, std::move(positions), size);
    const bool whole = size_of(positions) == active.size();
    const double goal =
        std::max(tolerance * kToleranceShare, gap * (whole ? kGapLeftOfAll : kGapLeft));
    moved = solve_block(loss, problem, active, positions, middle, goal);
  }
}

// Returns whether a coefficient moved, and leaves in `positions` the rows worth keeping.
bool DualSolver::solve_block(const Piecewise& loss, const Problem& problem, ActiveSet& active,
                             Indices& positions, double shared_slope, double tolerance) {
  DualBlock block;
  block.by_gain = by_gain_;
  for (const Index p : positions) {
    block.rows.push_back(active.row(p));
    block.conjugates.emplace_back(loss, problem, active.row(p));
    block.sums.push_back(active.sum(p) - shared_slope);
  }
  block.coef = gather(solution_.coef, block.rows);
  const Doubles before = block.coef;
  const bool penalised = problem.penalised_intercept;
  const auto steps = static_cast<Index>(std::min(kMostStepsPerSet, max_iterations_ - iterations_));
  iterations_ +=
      static_cast<double>(precision_ == Precision::kSingle
                              ? single_.solve(kernel_, block, penalised, tolerance, steps)
                              : double_.solve(kernel_, block, penalised, tolerance, steps));
  add_rounding(active.move(positions, block.coef));

  // Rows on a kink of the loss pin the function down, so the next set needs them too.
  Indices kept;
  for (Index k = 0; k < size_of(positions); ++k) {
    if (active.is_free(positions[k]) && block.conjugates[k].rising(block.coef[k]).curvature == 0) {
      kept.push_back(positions[k]);
    }
  }
  positions = kept;
  return block.coef != before;
}

void DualSolver::finish(const Piecewise& loss, const Problem& problem) {
  SlopeRange range;
  double free_slopes = 0;
  double free_rows = 0;
  at_bound_.resize(problem.size());
  for (Index i = 0; i < problem.size(); ++i) {
    const Conjugate conjugate(loss, problem, i);
    const double coef = solution_.coef[i];
    const double rise = solution_.sums[i] + conjugate.rising(coef).slope;
    const double fall = solution_.sums[i] + conjugate.falling(coef).slope;
    range = {std::min(range.lowest_rise, rise), std::max(range.highest_fall, fall)};
    at_bound_[i] = static_cast<char>(coef != 0 && std::isinf(rise - fall));
    free_slopes += rise == fall ? rise : 0;
    free_rows += rise == fall ? 1 : 0;
  }
  const double free_intercept = free_rows > 0 ? -free_slopes / free_rows : -range.middle();
  solution_.intercept = problem.penalised_intercept ? total(solution_.coef) : free_intercept;
  update_norm();
}

}  // namespace sturdy
