// The default method. The support vectors are a dictionary chosen from recent rows, and every row,
// however old, acts on the coefficients through normal equations. In order of their reach:
//
//   each row       nudges the level, and is watched for an abrupt change
//   each block     is added to the equations, which are solved again; the lag test may thin them
//   a renewal      changes the scaling and the dictionary, when x has moved
//   a refit        starts from the window alone: in the warm-up, and after an abrupt change

#include <cmath>
#include <optional>

#include "core/machine/response_scale.h"
#include "core/online/dictionary.h"
#include "core/online/drift.h"
#include "core/online/learner.h"

namespace sturdy::online {
namespace {

constexpr Index kShortestBlock = 64;   // after the warm-up
constexpr Index kLongestBlock = 1024;  // the window holds at least as many
constexpr double kBlocksInMemory = 6;
constexpr double kShortestMemory = 192;
constexpr double kLongestMemory = 1e5;
// The columns' statistics do not show every way in which x can move.
constexpr Index kRenewalPeriod = 32768;
constexpr Index kWatchPeriod = 16;
// The level averages over this share of the memory, and at most so many rows.
constexpr double kLevelShare = 0.3;
constexpr double kLevelRows = 400;
// A refit of more rows starts from the model before it, and needs fewer rounds.
constexpr Index kFewRows = 128;

class NewtonLearner final : public Learner {
 public:
  NewtonLearner(const StreamSettings& settings, Store& store, const Runtime& runtime)
      : Learner(settings, store, runtime), equations_(runtime) {}

 private:
  void update() override {
    ++pending_;
    if (!settings_.classification && window_.is_full()) nudge_level();
    if (rows_ % kWatchPeriod == 0) react_to_change();
    if (pending_ > 0 && window_.is_refit_due()) refit();
    if (is_block_complete()) absorb();
  }

  // Long blocks are cheap, but would hide a new class or level, or the start of a drift.
  bool is_block_complete() const {
    const auto block = static_cast<Index>(memory_ / kBlocksInMemory);
    if (!window_.is_full()) return pending_ >= std::max<Index>(block, 1);
    if (pending_ >= std::clamp(block, kShortestBlock, kLongestBlock)) return true;
    if (pending_ == 0) return false;
    return has_news(window_, pending_, class_counts_) ||
           (pending_ % ChangeAlarm::kWatched == 0 && alarm_.has_worsened(window_));
  }

  void nudge_level() {
    const Index at = window_.slot(0);
    const Pull pull = parabolas().at(-window_.miss[at] / scale_, false);
    if (pull.weight == 0 || columns_.is_far(window_.x.row(at))) return;
    const double rows = std::min(kLevelRows, kLevelShare * memory_);
    level_ += scale_ * pull.step * pull.weight / parabolas().at(0, false).weight / rows;
  }

  void react_to_change() {
    const Index since = alarm_.rows_since_change(window_, class_counts_);
    if (since == 0) return;
    const bool shifted = !settings_.classification && shift_level(window_.newest(since));
    alarm_.record(rows_ - since + 1, shifted ? Change::kLevel : Change::kRestart);
    if (shifted) return;
    set_aside_before_ = set_aside_;
    window_.keep_newest(since);
    std::fill(window_.level.begin(), window_.level.end(), level_);
    refit();
  }

  // Moves the level if that alone explains these rows, and returns whether it did.
  bool shift_level(const Indices& slots) {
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

  void refit() {
    const Indices slots = sequence(window_.size());
    const bool few = window_.size() <= kFewRows;
    std::vector<Doubles> values(outputs(), Doubles(simd::padded(window_.size())));
    if (!few) {
      expansion_.terms_at(window_.x, slots, terms_);
      values = scores();
    }
    if (!settings_.classification) {
      const double median = weighted_quantile(window_.targets(), {}, 0.5);
      level_ += median;
      for (double& level : window_.level) level += median;
      for (double& value : values[0]) value -= few ? 0 : median;
    }
    columns_.restart(window_);
    expansion_.reset(choose_support(window_, RowList(), {}, columns_, settings_, runtime_),
                     columns_.embedding(), outputs());
    expansion_.terms_at(window_.x, slots, terms_);
    equations_.reset(expansion_);

    // Convex rounds come first, so that no row is set aside for being missed by a poor start.
    const int convex_rounds = few ? 6 : 1;
    for (int round = 0; round < convex_rounds + (few ? 4 : 1); ++round) {
      if (!settings_.classification) {
        Doubles residuals = window_.targets();
        for (const Index at : slots) residuals[at] -= values[0][at];
        settle_scales(residuals);
      }
      const Demands asked = demands(slots, values, [&](Index) { return round < convex_rounds; });
      solve_with(asked, 0);
      values = scores();
      set_aside_ = set_aside_before_ + asked.set_aside;
    }
    memory_ = static_cast<double>(window_.size());
    renewed_ = rows_;
    lag_.reset(expansion_.coef);
  }

  void absorb() {
    const bool warm = window_.is_full();
    const auto rows = static_cast<double>(pending_);
    if (warm) {
      if (!settings_.classification) settle_scales(window_.miss);
      columns_.follow(window_, rows / (memory_ + rows));
      if (columns_.has_moved() || rows_ - renewed_ >= kRenewalPeriod) renew();
    }
    const Indices slots = window_.newest(pending_);
    expansion_.terms_at(window_.x, slots, terms_);
    const std::vector<Doubles> values = scores();
    const Demands asked =
        demands(slots, values, [&](Index at) { return warm && window_.novel[at] > 0; });
    double share = std::exp(-rows / kLongestMemory);
    if (warm && (!settings_.classification || has_known_classes(window_, slots, class_counts_))) {
      share *= std::max(
          lag_.share_to_keep(expansion_, equations(), terms_, values, asked, memory_, scale_),
          std::min(1.0, kShortestMemory / memory_));
    }
    solve_with(asked, share);
    memory_ = memory_ * share + rows;
    set_aside_ += asked.set_aside;
  }

  // Adds the rows of `terms_` to this share of the earlier ones.
  void solve_with(const Demands& asked, double share) {
    equations().forget(share);
    equations().add(terms_, asked.weights, asked.responses);
    expansion_.coef = equations().solve();
    pending_ = 0;
    alarm_.calibrate(window_, settings_.classification, unit_);
  }

  void renew() {
    columns_.adopt();
    Expansion renewed(settings_.kernel);
    renewed.reset(choose_support(window_, expansion_.support(), equations().density(), columns_,
                                 settings_, runtime_),
                  columns_.embedding(), outputs());
    equations().transfer(expansion_, renewed);
    expansion_ = std::move(renewed);
    expansion_.coef = equations().solve();
    renewed_ = rows_;
    lag_.reset(expansion_.coef);
  }

  // A row that the loss would set aside is kept if it `is_excused`, or its neighbours vouch for it.
  Demands demands(const Indices& slots, const std::vector<Doubles>& values,
                  const std::function<bool(Index)>& is_excused) {
    const Tiled points = embed_rows(columns_.embedding(), window_.x, sequence(window_.size()));
    return parabolas().demands(window_, columns_, slots, values, [&](Index at) {
      if (is_corroborated(window_, at, points, settings_.classification)) window_.vouched[at] = 1;
      return window_.vouched[at] > 0 || is_excused(at);
    });
  }

  void settle_scales(Doubles residuals) {
    Doubles targets = window_.targets();
    const double median = weighted_quantile(targets, {}, 0.5);
    for (Index at = 0; at < window_.size(); ++at) {
      targets[at] -= median;
      if (window_.vouched[at] > 0) residuals[at] = spread_;
    }
    const double sd = moments_for(Scale::kRobust, targets).sd;
    const Doubles weights(targets.size(), 1);
    ResponseScale response(targets, weights, sd);
    if (sd > 0) response.update(residuals);
    set_response_scale(response.unit(), response.context(1).spread, targets);
    parabolas_.reset();
  }

  // Each function's values at the rows of `terms_`.
  std::vector<Doubles> scores() const {
    std::vector<Doubles> values(outputs());
    for (Index c = 0; c < outputs(); ++c) values[c] = terms_.times(expansion_.coef[c]);
    return values;
  }

  const Parabolas& parabolas() {
    if (!parabolas_) parabolas_.emplace(current_loss(), context(), scale_, settings_.cost);
    return *parabolas_;
  }

  NormalEquations& equations() {
    if (!equations_.is_loaded()) equations_.load(store_, expansion_);
    return equations_;
  }

  // No earlier row was of the new class, so at each of them it should score below the others' mean.
  void add_output() override {
    equations().add_output(-1);
    Doubles coef = expansion_.zeros();
    coef[0] = -1;
    expansion_.coef.push_back(coef);
    lag_.add_output(coef);
  }

  void archive_own(const Archive& field) override {
    field("pending", pending_);
    field("memory", memory_);
    field("renewed", renewed_);
    field("set_aside_before", set_aside_before_);
    alarm_.archive(field);
    lag_.archive(field, outputs());
  }

  void save_large() override {
    if (equations_.is_loaded()) equations_.save(store_);
  }

  NormalEquations equations_;
  std::optional<Parabolas> parabolas_;
  Tiled terms_;
  ChangeAlarm alarm_;
  LagTest lag_;
  Index pending_ = 0;  // the newest rows, which are not yet in the equations
  double memory_ = 0;  // the rows in the equations, each counted by what is left of it
  Index renewed_ = 0;
  Index set_aside_before_ = 0;  // the last restart
};

}  // namespace

std::unique_ptr<Learner> newton_learner(const StreamSettings& settings, Store& store,
                                        const Runtime& runtime) {
  return std::make_unique<NewtonLearner>(settings, store, runtime);
}

}  // namespace sturdy::online
