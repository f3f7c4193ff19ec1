#include <numeric>

#include "core/online/dictionary.h"
#include "core/online/newton_learner.h"

namespace sturdy::online {
namespace {

constexpr Index kReviewsInWindow = 4;
// A refit of more rows starts from the model before it, and needs fewer rounds.
constexpr Index kFewRows = 128;
// Older rows may raise the window's mean squared misfit by this factor, which is about what they
// take from its overfitting, and by the square of this share of the response's sd.
constexpr double kMostMisfit = 1.25;
constexpr double kHarmlessMisfit = 0.1;

}  // namespace

// The window that shows a change also holds rows from before it, so a second refit follows.
bool NewtonLearner::is_outdated() {
  if (!window_.is_full() || window_.age % (window_.capacity / kReviewsInWindow) != 0) return false;
  const bool changed =
      columns_.has_moved(window_) || watch_.has_worsened(window_, context().reach() * scale_);
  if (changed) second_refit_ = rows_ + window_.capacity;
  const bool due = second_refit_ > 0 && rows_ >= second_refit_;
  if (due) second_refit_ = 0;
  return changed || due;
}

void NewtonLearner::refit() {
  const Indices slots = window_.newest(window_.size());
  const Index size = window_.size();
  const bool warming = window_.age <= window_.capacity;
  const bool few = size <= kFewRows;
  const Index learnt = size - pending_;
  // What the lag test has forgotten stays so.
  const Index forgotten = warming ? 0 : std::max<Index>(learnt - static_cast<Index>(memory_), 0);

  if (!settings_.classification) centre_level();
  std::vector<Doubles> values(outputs(), Doubles(simd::padded(size)));
  if (!few) {
    expansion_.terms_at(window_.x, slots, terms_);
    values = scores();
  }
  columns_.adopt(window_);
  const Recollection older = past().recall(rows_ - size, columns_);
  expansion_.reset(choose_support(window_, older, columns_, settings_, runtime_),
                   columns_.embedding(), outputs());
  expansion_.terms_at(window_.x, slots, terms_);
  equations_.reset(expansion_);

  // Convex rounds come first, so that no row is set aside for being missed by a poor start. An
  // outdated model is a poorer one than that of half the rows.
  const int convex_rounds = few ? 6 : warming ? 1 : 3;
  Demands asked;
  for (int round = 0; round < convex_rounds + (few ? 4 : 1); ++round) {
    Doubles sound;
    if (!settings_.classification) {
      Doubles residuals = window_.targets();
      for (Index i = 0; i < size; ++i) residuals[slots[i]] -= values[0][i];
      sound = judge_noise(residuals);
    }
    asked = demands(slots, values, sound, [&](Index) { return round < convex_rounds; });
    std::fill_n(asked.weights.begin(), forgotten, 0.0);
    equations_.forget(0);
    solve_with(asked);
    values = scores();
  }
  memory_ = static_cast<double>(size - forgotten);
  if (older.x.size() > 0) rejoin(older, slots, asked);
  remember(slots, asked, forgotten);
  set_aside_ =
      warming ? set_aside_before_ + asked.set_aside(0) : set_aside_ + asked.set_aside(learnt);
  renewed_ = rows_;
  lag_.reset(expansion_.coef);
  watch_.reset();
}

// Moves the median of the window's targets from the function to the level.
void NewtonLearner::centre_level() {
  const double median = weighted_quantile(window_.targets(), {}, 0.5);
  level_ += median;
  for (double& level : window_.level) level += median;
  expansion_.coef[0][0] -= median;
  past().shift(-median);
}

// Adds the older rows to a fit of the window, unless they contradict it.
void NewtonLearner::rejoin(const Recollection& older, const Indices& slots, const Demands& asked) {
  const double alone = asked.misfit(scores());
  Tiled terms;
  expansion_.terms_at(older.x, sequence(older.x.size()), terms);
  equations_.add(terms, older.asked.weights, older.asked.responses);
  expansion_.coef = equations_.solve();
  const double slack = kHarmlessMisfit * (settings_.classification ? 1 : unit_);
  if (!is_telling(slots) || asked.misfit(scores()) <= kMostMisfit * alone + slack * slack) {
    memory_ = std::accumulate(older.left.begin(), older.left.end(), memory_);
    return;
  }
  past().forget(0);
  equations_.forget(0);
  solve_with(asked);
}

}  // namespace sturdy::online
