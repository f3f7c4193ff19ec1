#include "core/solvers/active_set.h"

#include <array>

namespace sturdy {
namespace {

constexpr double kShareWorthShrinking = 0.15;
constexpr Index kSample = 256;

}  // namespace

ActiveSet::ActiveSet(const KernelMatrix& kernel, const Piecewise& loss, const Problem& problem,
                     Solution& solution, Precision precision)
    : kernel_(kernel), loss_(loss), problem_(problem), solution_(solution), precision_(precision) {
  activate_all();
}

void ActiveSet::activate_all() {
  rows_ = sequence(problem_.size());
  sums_ = solution_.sums;
  sums_.resize(simd::padded(size()));
  rise_.resize(size());
  fall_.resize(size());
  for (Index p = 0; p < size(); ++p) refresh(p);
  packed_.reset();
  work_ = 0;
}

void ActiveSet::refresh(Index position) {
  const Conjugate conjugate(loss_, problem_, rows_[position]);
  rise_[position] = conjugate.rising(solution_.coef[rows_[position]]).slope;
  fall_[position] = conjugate.falling(solution_.coef[rows_[position]]).slope;
}

SlopeRange ActiveSet::range() const {
  // Two chains of comparisons run side by side.
  std::array<SlopeRange, 2> ranges;
  const auto widen = [this](SlopeRange& range, Index p) {
    range.lowest_rise = std::min(range.lowest_rise, rise(p));
    range.highest_fall = std::max(range.highest_fall, fall(p));
  };
  for (Index p = 0; p < (size() + 1) / 2; ++p) {
    widen(ranges[0], p);
    widen(ranges[1], size() - 1 - p);
  }
  return {std::min(ranges[0].lowest_rise, ranges[1].lowest_rise),
          std::max(ranges[0].highest_fall, ranges[1].highest_fall)};
}

double ActiveSet::move(const Indices& positions, const Doubles& coef) {
  Indices moved;
  Doubles changes;
  for (Index k = 0; k < size_of(positions); ++k) {
    const Index i = rows_[positions[k]];
    if (coef[k] == solution_.coef[i]) continue;
    moved.push_back(i);
    changes.push_back(coef[k] - solution_.coef[i]);
    solution_.coef[i] = coef[k];
    refresh(positions[k]);
  }
  if (!packed_) packed_ = kernel_.pack(rows_, precision_);
  packed_->accumulate(moved, changes, sums_.data());
  work_ += static_cast<double>(size() * size_of(moved));
  return kernel_.single_precision_error(moved, changes);
}

void ActiveSet::shrink(const SlopeRange& range, Indices& positions) {
  const auto is_idle = [&](Index p) {
    return rise(p) > range.highest_fall && fall(p) < range.lowest_rise;
  };
  Index idle = 0;
  for (Index k = 0; k < kSample; ++k) idle += is_idle(k * size() / kSample) ? 1 : 0;
  if (static_cast<double>(idle) < kShareWorthShrinking * kSample) return;

  Sleepers group;
  Indices renumbered(size(), -1);
  Index kept = 0;
  for (Index p = 0; p < size(); ++p) {
    if (is_idle(p)) {
      group.rows.push_back(rows_[p]);
      solution_.sums[rows_[p]] = sums_[p];
      continue;
    }
    rows_[kept] = rows_[p];
    sums_[kept] = sums_[p];
    rise_[kept] = rise_[p];
    fall_[kept] = fall_[p];
    renumbered[p] = kept++;
  }
  rows_.resize(kept);
  group.awake = rows_;
  group.coef = gather(solution_.coef, rows_);
  sleepers_.push_back(std::move(group));
  packed_.reset();
  positions = gather(renumbered, positions);
  positions.erase(std::remove(positions.begin(), positions.end(), -1), positions.end());
}

void ActiveSet::wake(Indices& positions) {
  for (Index p = 0; p < size(); ++p) solution_.sums[rows_[p]] = sums_[p];
  if (is_complete()) return;
  for (Sleepers& group : sleepers_) {
    for (Index k = 0; k < size_of(group.awake); ++k) {
      group.coef[k] = solution_.coef[group.awake[k]] - group.coef[k];
    }
    const Indices moved = nonzero_positions(group.coef);
    Doubles missed(simd::padded(size_of(group.rows)));
    kernel_.pack(group.rows, precision_)
        ->accumulate(gather(group.awake, moved), gather(group.coef, moved), missed.data());
    for (Index k = 0; k < size_of(group.rows); ++k) solution_.sums[group.rows[k]] += missed[k];
  }
  sleepers_.clear();
  positions = gather(rows_, positions);
  activate_all();
}

double ActiveSet::work_over_waking() const {
  double waking = 0;
  for (const Sleepers& group : sleepers_) {
    waking += static_cast<double>(size_of(group.rows) * size_of(group.awake));
  }
  return is_complete() ? 0 : work_ / waking;
}

}  // namespace sturdy
