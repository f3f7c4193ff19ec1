#include "core/online/drift.h"

#include <cmath>

#include "core/data/statistics.h"

namespace sturdy::online {
namespace {

constexpr Index kFewestRows = 32;
constexpr Index kMostUsualRows = 384;
// Three standard deviations of normal residuals, in median absolute residuals.
constexpr double kSurprise = 3 * kSdPerMedianDistance;
constexpr double kSmallestSurprise = 0.3;  // in standard deviations of the response
// Of the rows that are usually no surprise, the share that must have become one.
constexpr double kLasting = 0.55;
constexpr Index kChangesKept = 32;

// On each side. The best and the worst of a thousand steady windows differ by about twice this.
constexpr double kWindowErrors = 3.5;

constexpr double kStandardErrors = 2;
constexpr double kSmallestShare = 0.1;
// The rows over which evidence of a lag adds up.
constexpr double kEvidenceRows = 1000;
// The moving average looks back over this share of the memory.
constexpr double kLookBack = 0.25;

// Of up to `count` rows, going back from the one that is `skip` rows old.
Doubles miss_sizes(const Window& window, Index skip, Index count) {
  Doubles sizes;
  for (Index back = skip; back < std::min(window.size(), skip + count); ++back) {
    sizes.push_back(std::abs(window.miss[window.slot(back)]));
  }
  return sizes;
}

double share_above(const Doubles& sizes, double limit) {
  const auto count =
      std::count_if(sizes.begin(), sizes.end(), [&](double size) { return size > limit; });
  return static_cast<double>(count) / static_cast<double>(sizes.size());
}

}  // namespace

void ChangeAlarm::calibrate(const Window& window, bool classification, double unit) {
  const Doubles sizes = miss_sizes(window, kWatched, kMostUsualRows);
  limit_ = kInfinity;
  if (size_of(sizes) < kFewestRows) return;
  const double middle = weighted_quantile(sizes, {}, 0.5);
  limit_ = classification ? 0.5 : std::max(kSurprise * middle, kSmallestSurprise * unit);
  usual_share_ = share_above(sizes, limit_);
}

Index ChangeAlarm::rows_since_change(const Window& window, const Doubles& class_counts) const {
  // Where most rows are missed anyway, a few more show nothing.
  if (limit_ == kInfinity || usual_share_ > 0.5) return 0;
  const double needed = usual_share_ + kLasting * (1 - usual_share_);
  double excess = 0;
  double highest = 0;
  Index since = 0;
  for (Index back = 0; back < kWatched; ++back) {
    const Index at = window.slot(back);
    const bool excused =
        !class_counts.empty() && class_counts[static_cast<Index>(window.y[at])] < kWatched * 2;
    excess += (std::abs(window.miss[at]) > limit_ && !excused ? 1 : 0) - needed;
    if (excess > highest) {
      highest = excess;
      since = back + 1;
    }
  }
  if (excess <= 0) return 0;
  since = std::max(since, kFewestRows);
  const bool telling =
      class_counts.empty() || has_known_classes(window, window.newest(since), class_counts);
  return telling ? since : 0;
}

void ChangeAlarm::record(Index first_row, Change kind) {
  ++count_;
  latest_.erase(latest_.begin(), latest_.begin() + 2);
  latest_.push_back(static_cast<double>(first_row));
  latest_.push_back(static_cast<double>(kind));
}

void ChangeAlarm::archive(const Archive& field) {
  field("alarm_limit", limit_);
  field("alarm_usual", usual_share_);
  field("change_count", count_);
  field("changes", latest_);
  latest_.resize(2 * kChangesKept);
}

bool has_known_classes(const Window& window, const Indices& slots, const Doubles& class_counts) {
  Doubles earlier = class_counts;
  for (const Index at : slots) earlier[static_cast<Index>(window.y[at])] -= 1;
  Index known = 0;
  for (Index c = 0; c < size_of(earlier); ++c) {
    known += earlier[c] < class_counts[c] && earlier[c] >= kFamiliar ? 1 : 0;
  }
  return known >= 2;
}

bool ErrorWatch::has_worsened(const Window& window, double reach) {
  Doubles squares;
  for (const double miss : window.miss) {
    if (std::abs(miss) < reach) squares.push_back(miss * miss);
  }
  const Moments error = weighted_moments(squares, {});
  if (!(error.sd > 0)) return false;
  const double margin = kWindowErrors * error.sd / std::sqrt(static_cast<double>(squares.size()));
  lowest_ = std::min(lowest_, error.mean + margin);
  return error.mean - margin > lowest_;
}

void LagTest::reset(const std::vector<Doubles>& coef) {
  lagged_ = coef;
  fade(0);
}

double LagTest::share_to_keep(const Expansion& expansion, const NormalEquations& equations,
                              const Tiled& terms, const std::vector<Doubles>& scores,
                              const Demands& asked, double memory, double scale) {
  const auto rows = static_cast<double>(terms.rows());
  const double catch_up = rows / (rows + kLookBack * memory);
  Doubles agreements(terms.rows());
  // The penalty holds the functions back, so even the old rows ask to go on by this much.
  double held_back = 0;
  for (Index c = 0; c < expansion.outputs(); ++c) {
    const Doubles gradient = equations.penalty_gradient(expansion.coef[c]);
    Doubles change = expansion.zeros();
    for (Index j = 0; j < expansion.terms(); ++j) {
      change[j] = (expansion.coef[c][j] - lagged_[c][j]) / scale;
      held_back += gradient[j] / scale * change[j];
      lagged_[c][j] += catch_up * scale * change[j];
    }
    const Doubles moves = terms.times(change);
    for (Index i = 0; i < terms.rows(); ++i) {
      if (asked.weights[i] == 0) continue;
      agreements[i] += asked.weights[i] * (asked.responses[c][i] - scores[c][i]) / scale * moves[i];
      movement_ += asked.weights[i] * moves[i] * moves[i];
    }
  }
  for (double agreement : agreements) {
    agreement -= std::max(held_back, 0.0) / memory;
    agreement_ += agreement;
    variance_ += agreement * agreement;
  }
  const bool trails = agreement_ > kStandardErrors * std::sqrt(variance_);
  const double share = trails ? std::max(kSmallestShare, 1 / (1 + agreement_ / movement_)) : 1;
  fade(trails ? 0 : std::exp(-rows / kEvidenceRows));
  return share;
}

void LagTest::fade(double share) {
  agreement_ *= share;
  movement_ *= share;
  variance_ *= share * share;
}

void LagTest::archive(const Archive& field, const Expansion& expansion) {
  field("lagged", lagged_, expansion.outputs());
  require_intact(size_of(lagged_) == expansion.outputs() &&
                 have_size(lagged_, simd::padded(expansion.terms())));
  field("lag_agreement", agreement_);
  field("lag_variance", variance_);
  field("lag_movement", movement_);
}

}  // namespace sturdy::online
