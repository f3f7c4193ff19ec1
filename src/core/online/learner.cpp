#include "core/online/learner.h"

#include <cmath>

namespace sturdy::online {
namespace {

constexpr Index kRowsPerTask = 256;

bool all_finite(const Doubles& values) {
  return std::all_of(values.begin(), values.end(), [](double v) { return std::isfinite(v); });
}

void copy_row(const Features& x, Index i, Doubles& row) {
  for (Index k = 0; k < x.columns; ++k) row[k] = x.column(k)[i];
}

}  // namespace

Learner::Learner(const StreamSettings& settings, Store& store, const Runtime& runtime)
    : settings_(settings),
      store_(store),
      runtime_(runtime),
      window_(settings.warmup),
      columns_(settings),
      expansion_(settings.kernel) {}

void Learner::archive(const Archive& field) {
  field("rows", rows_);
  field("class_counts", class_counts_);
  field("level", level_);
  field("unit", unit_);
  field("spread", spread_);
  field("reach", reach_);
  field("scale", scale_);
  field("set_aside", set_aside_);
  window_.archive(field);
  columns_.archive(field);
  expansion_.archive(field);
  history_.archive(field);
  archive_own(field);
}

void Learner::load() {
  const Index width = size_of(settings_.indicator);
  archive(Archive::reading(store_));
  const auto classes = static_cast<double>(class_counts_.size());
  const auto is_class = [&](double y) { return y >= 0 && y < classes; };
  require_intact(rows_ >= window_.age && (rows_ > 0) == (window_.age > 0));
  require_intact(!settings_.classification ||
                 std::all_of(window_.y.begin(), window_.y.end(), is_class));
  require_intact(rows_ == 0 ||
                 outputs() ==
                     (settings_.classification ? std::max<Index>(size_of(class_counts_), 2) : 1));
  window_.x.widen(width);
  columns_.widen(width);
  if (rows_ == 0) expansion_.coef.assign(settings_.classification ? 2 : 1, expansion_.zeros());
  expansion_.embed(columns_.embedding());
  if (!settings_.classification) return;
  // Format 1 kept no scores, and has the present ones instead.
  const bool lacks_scores = window_.scores.width() == 0;
  window_.scores.widen(outputs());
  scores_.resize(outputs());
  for (Index at = 0; lacks_scores && at < window_.size(); ++at) {
    expansion_.evaluate(window_.x.row(at), scratch_, scores_.data());
    window_.scores.append(scores_.data());
  }
}

void Learner::save() {
  archive(Archive::writing(store_));
  save_large();
}

bool Learner::learn(const Features& x, const double* y, double* fitted, RowList& class_scores) {
  Doubles row(x.columns);
  for (Index i = 0; i < x.rows; ++i) {
    if (i % simd::kTile == 0) runtime_.check_interrupt();
    copy_row(x, i, row);
    scores_.resize(outputs());
    expansion_.evaluate(row.data(), scratch_, scores_.data());
    if (!all_finite(scores_)) return false;
    if (settings_.classification) {
      class_scores.widen(outputs());
      class_scores.append(scores_.data());
    }
    fitted[i] = learn_row(row.data(), y[i]);
  }
  return std::all_of(expansion_.coef.begin(), expansion_.coef.end(), all_finite);
}

double Learner::learn_row(const double* row, double y) {
  double prediction = within_reason(row, level_ + scores_[0]);
  double miss = y - prediction;
  bool novel = columns_.observe(row);
  if (settings_.classification) {
    const auto seen = scores_.begin() + size_of(class_counts_);
    prediction = static_cast<double>(std::max_element(scores_.begin(), seen) - scores_.begin());
    miss = prediction == y ? 0 : 1;
    novel = count_class(static_cast<Index>(y)) || novel;
  }
  // The published method starts from the function 0.
  const bool known = rows_ > 0 || (settings_.published && !settings_.classification &&
                                   settings_.scale == Scale::kNone);
  history_.add(rows_++, known ? miss : std::nan(""));
  window_.push(row, y, level_, known ? miss : 0, novel, scores_.data());
  update();
  return known ? prediction : std::nan("");
}

// Returns whether the class is still novel.
bool Learner::count_class(Index label) {
  if (label == size_of(class_counts_)) class_counts_.push_back(0);
  if (label == outputs()) {
    add_output();
    scores_.push_back(expansion_.coef.back()[0]);
    window_.scores.widen(outputs());
  }
  return ++class_counts_.at(label) <= kFamiliar;
}

void Learner::predict(const Features& x, double* out) const {
  const auto work = static_cast<double>(x.rows * expansion_.terms() * (x.columns + 10));
  runtime_.parallel_for((x.rows + kRowsPerTask - 1) / kRowsPerTask, work, [&](Index task) {
    Doubles row(x.columns);
    Doubles values(outputs());
    Buffer<double> scratch;
    for (Index i = task * kRowsPerTask; i < std::min((task + 1) * kRowsPerTask, x.rows); ++i) {
      copy_row(x, i, row);
      expansion_.evaluate(row.data(), scratch, values.data());
      for (Index c = 0; c < outputs(); ++c)
        out[c * x.rows + i] = within_reason(row.data(), level_ + values[c]);
    }
  });
}

double Learner::within_reason(const double* row, double value) const {
  if (settings_.classification || settings_.published || rows_ == 0) return value;
  if (!columns_.is_far(row)) return value;
  const auto [lowest, highest] = std::minmax_element(window_.y.begin(), window_.y.end());
  return std::clamp(value, *lowest, *highest);
}

LossContext Learner::context() const {
  return {settings_.classification, unit_ > 0 ? unit_ / scale_ : 1, spread_ / scale_,
          reach_ / scale_};
}

LossPtr Learner::current_loss() const {
  LossSpec spec = settings_.loss;
  return make_loss(spec, context());
}

void Learner::set_response_scale(double unit, double spread, const Doubles& targets) {
  unit_ = unit;
  spread_ = spread;
  scale_ = settings_.scale == Scale::kSd ? moments_for(Scale::kSd, targets).sd : unit;
  if (settings_.scale == Scale::kNone || !(scale_ > 0)) scale_ = 1;
}

}  // namespace sturdy::online
