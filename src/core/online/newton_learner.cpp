#include "core/online/newton_learner.h"

#include <cmath>

#include "core/noise/noise_model.h"

namespace sturdy::online {
namespace {

// A block costs a factorisation, so it is as long as it can be without the model trailing.
constexpr Index kShortestBlock = 64;   // after the warm-up
constexpr Index kLongestBlock = 1024;  // the window holds at least as many
constexpr double kBlocksInMemory = 6;
constexpr double kShortestMemory = 192;
constexpr double kLongestMemory = 1e5;
constexpr Index kWatchPeriod = 16;
// Judging the noise costs more than a short block, and little changes in so few rows.
constexpr Index kNoisePeriod = 256;
// In standard deviations of the fitted values. Those of y would follow a heavy tail.
constexpr double kUsualReach = 1.5;
// The level averages over this share of the memory, and at most so many rows.
constexpr double kLevelShare = 0.3;
constexpr double kLevelRows = 400;

}  // namespace

void NewtonLearner::update() {
  ++pending_;
  if (!settings_.classification && window_.is_full()) nudge_level();
  if (rows_ % kWatchPeriod == 0) react_to_change();
  if (pending_ > 0 && (window_.is_refit_due() || is_outdated())) refit();
  if (is_block_complete()) absorb();
}

void NewtonLearner::nudge_level() {
  const Index at = window_.slot(0);
  const Pull pull = parabolas().at(-window_.miss[at] / scale_, false);
  if (pull.weight == 0 || columns_.is_far(window_.x.row(at))) return;
  const double rows = std::min(kLevelRows, kLevelShare * memory_);
  level_ += scale_ * pull.step * pull.weight / parabolas().at(0, false).weight / rows;
}

void NewtonLearner::react_to_change() {
  const Index since = alarm_.rows_since_change(window_, class_counts_);
  if (since == 0) return;
  const bool shifted = !settings_.classification && shift_level(window_.newest(since));
  alarm_.record(rows_ - since + 1, shifted ? Change::kLevel : Change::kRestart);
  if (shifted) return;
  set_aside_before_ = set_aside_;
  window_.keep_newest(since);
  past().forget(0);
  second_refit_ = 0;
  std::fill(window_.level.begin(), window_.level.end(), level_);
  refit();
}

// Moves the level if that alone explains these rows, and returns whether it did.
bool NewtonLearner::shift_level(const Indices& slots) {
  expansion_.terms_at(window_.x, slots, terms_);
  Doubles misses = scores()[0];
  misses.resize(slots.size());
  for (Index i = 0; i < size_of(slots); ++i) misses[i] = window_.y[slots[i]] - level_ - misses[i];
  const double shift = weighted_quantile(misses, {}, 0.5);
  Doubles sizes = misses;
  for (double& size : sizes) size = std::abs(size - shift);
  if (!alarm_.is_usual(weighted_quantile(sizes, {}, 0.5))) return false;
  level_ += shift;
  for (Index i = 0; i < size_of(slots); ++i) {
    window_.level[slots[i]] = level_;
    window_.miss[slots[i]] = misses[i] - shift;
  }
  return true;
}

// Long blocks are cheap, but would hide a new class.
bool NewtonLearner::is_block_complete() const {
  const auto block = static_cast<Index>(memory_ / kBlocksInMemory);
  if (!window_.is_full()) return pending_ >= std::max<Index>(block, 1);
  if (pending_ >= std::clamp(block, kShortestBlock, kLongestBlock)) return true;
  if (pending_ == 0 || !settings_.classification) return false;
  const auto label = static_cast<Index>(window_.y[window_.slot(0)]);
  const auto count = static_cast<Index>(class_counts_[label]);
  return count < window_.capacity && is_power_of_two(count);
}

void NewtonLearner::absorb() {
  const bool warm = window_.is_full();
  const auto rows = static_cast<double>(pending_);
  const bool due = warm && !settings_.classification && rows_ % kNoisePeriod < pending_;
  const Doubles sound = due ? judge_noise(window_.miss) : Doubles();
  const Indices slots = window_.newest(pending_);
  expansion_.terms_at(window_.x, slots, terms_);
  const std::vector<Doubles> values = scores();
  const Demands asked =
      demands(slots, values, sound, [&](Index at) { return warm && window_.novel[at] > 0; });
  double share = std::exp(-rows / kLongestMemory);
  if (warm && is_telling(slots)) {
    share *= std::max(
        lag_.share_to_keep(expansion_, equations(), terms_, values, asked, memory_, scale_),
        std::min(1.0, kShortestMemory / memory_));
  }
  equations().forget(share);
  past().forget(share);
  solve_with(asked);
  remember(slots, asked, 0);
  memory_ = memory_ * share + rows;
  set_aside_ += asked.set_aside(0);
}

// Whether these rows can show that older ones are out of date.
bool NewtonLearner::is_telling(const Indices& slots) const {
  return !settings_.classification || has_known_classes(window_, slots, class_counts_);
}

// A row that the loss would set aside is kept if it `is_excused`, or its neighbours vouch for it.
Demands NewtonLearner::demands(const Indices& slots, const std::vector<Doubles>& values,
                               const Doubles& sound, const std::function<bool(Index)>& is_excused) {
  const Tiled points = embed_rows(columns_.embedding(), window_.x, sequence(window_.size()));
  return parabolas().demands(window_, columns_, slots, values, sound, [&](Index at) {
    if (is_corroborated(window_, at, points, settings_.classification)) window_.vouched[at] = 1;
    return window_.vouched[at] > 0 || is_excused(at);
  });
}

// Adds the rows of `terms_` to the equations.
void NewtonLearner::solve_with(const Demands& asked) {
  equations().add(terms_, asked.weights, asked.responses);
  expansion_.coef = equations().solve();
  pending_ = 0;
  alarm_.calibrate(window_, settings_.classification, unit_);
}

// `slots` end with the newest row. Those before the position `first` are left out.
void NewtonLearner::remember(const Indices& slots, const Demands& asked, Index first) {
  for (Index i = first; i < size_of(slots); ++i) {
    past().offer(rows_ - size_of(slots) + i, window_.x.row(slots[i]), asked, i);
  }
}

// Sets the scales of the response and of the loss. For the default loss it returns, by slot, the
// probability that the response is sound. A row that its neighbours have vouched for is no error,
// and says nothing of the noise.
Doubles NewtonLearner::judge_noise(const Doubles& residuals) {
  const Index size = window_.size();
  Doubles fitted(size);
  Doubles weights(size);
  for (Index at = 0; at < size; ++at) {
    const bool far = columns_.is_far(window_.x.row(at));
    fitted[at] = far ? window_.level[at] : window_.y[at] - residuals[at];
    weights[at] = 1 - window_.vouched[at];
  }
  const Noise noise = judge_residuals(window_.y, fitted, weights);
  // The level's moves are no part of the spread of the response, or of the fitted values.
  const Doubles targets = window_.targets();
  for (Index at = 0; at < size; ++at) {
    fitted[at] -= window_.level[at];
    weights[at] = std::max(noise.trust[at], window_.vouched[at]);
  }
  const double unit = weighted_moments(targets, weights).sd;
  const double signal = weighted_moments(fitted, weights).sd;
  // The model may have more to learn, so only errors may narrow the loss below this.
  reach_ = std::min(std::max(noise.reach, kUsualReach * signal), noise.widest);
  set_response_scale(unit, noise.spread, targets);
  parabolas_.reset();
  return settings_.default_loss ? noise.trust : Doubles();
}

// Each function's values at the rows of `terms_`.
std::vector<Doubles> NewtonLearner::scores() const {
  std::vector<Doubles> values(outputs());
  for (Index c = 0; c < outputs(); ++c) values[c] = terms_.times(expansion_.coef[c]);
  return values;
}

const Parabolas& NewtonLearner::parabolas() {
  if (!parabolas_) parabolas_.emplace(current_loss(), context(), scale_, settings_.cost);
  return *parabolas_;
}

NormalEquations& NewtonLearner::equations() {
  if (!equations_.is_loaded()) equations_.load(store_, expansion_);
  return equations_;
}

Past& NewtonLearner::past() {
  if (!past_.is_loaded()) past_.load(store_, window_.x.width(), outputs());
  return past_;
}

// No earlier row was of the new class, so at each of them it should score below the others' mean.
void NewtonLearner::add_output() {
  equations().add_output(-1);
  past().add_output(-1);
  Doubles coef = expansion_.zeros();
  coef[0] = -1;
  expansion_.coef.push_back(coef);
  lag_.add_output(coef);
}

void NewtonLearner::archive_own(const Archive& field) {
  field("pending", pending_);
  field("memory", memory_);
  field("renewed", renewed_);
  field("set_aside_before", set_aside_before_);
  field("second_refit", second_refit_);
  alarm_.archive(field);
  watch_.archive(field);
  lag_.archive(field, expansion_);
  require_intact(pending_ <= window_.size() && memory_ >= 0 &&
                 memory_ <= static_cast<double>(rows_));
}

void NewtonLearner::save_large() {
  if (equations_.is_loaded()) equations_.save(store_);
  if (past_.is_loaded()) past_.archive(Archive::writing(store_));
}

std::unique_ptr<Learner> newton_learner(const StreamSettings& settings, Store& store,
                                        const Runtime& runtime) {
  return std::make_unique<NewtonLearner>(settings, store, runtime);
}

}  // namespace sturdy::online
