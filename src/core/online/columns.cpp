#include "core/online/columns.h"

#include <cmath>

#include "core/data/wild_cells.h"

namespace sturdy::online {
namespace {

constexpr double kLargestRatio = 1.5;
constexpr double kLargestShift = 1;
constexpr double kFarthest = 50;
// Statistics this much wider than the window's stem from a wild cell in a constant column.
constexpr double kImplausibleRatio = 1e4;

}  // namespace

Moments moments_for(Scale scale, const Doubles& values) {
  const Sample sample{values.data(), nullptr, size_of(values)};
  return scale == Scale::kSd ? summarise(sample).moments : moments_without_wild_cells(sample);
}

void Columns::widen(Index width) {
  const Index old = this->width();
  if (!first_.empty()) first_.resize(width);
  for (Doubles* values : {&embedding_.center, &embedding_.factor, &departures_, &mean_, &sd_,
                          &recent_mean_, &adopted_mean_, &adopted_sd_}) {
    values->resize(width);
  }
  for (Index k = old; k < width; ++k) set_factor(k);
  embedding_.constant = std::sqrt(settings_.kernel.coef0);
}

bool Columns::observe(const double* row) {
  if (first_.empty()) first_.assign(row, row + width());
  bool novel = false;
  for (Index k = 0; k < width(); ++k) {
    if (departures_[k] < kFamiliar && row[k] != first_[k]) {
      departures_[k] += 1;
      novel = true;
    }
  }
  return novel;
}

bool Columns::is_far(const double* row) const {
  for (Index k = 0; !settings_.kernel.radial && k < width(); ++k) {
    if (settings_.indicator[k]) continue;
    if (sd_[k] > 0 && std::abs(row[k] - mean_[k]) > kFarthest * sd_[k]) return true;
  }
  return false;
}

void Columns::restart(const Window& window) {
  follow(window, 1);
  for (Index k = 0; k < width(); ++k) embedding_.center[k] = is_scaled(k) ? mean_[k] : 0;
  adopt();
}

void Columns::follow(const Window& window, double share) {
  for (Index k = 0; k < width(); ++k) {
    const Doubles values = window.x.column(k);
    const Moments now = moments_for(settings_.indicator[k] ? Scale::kSd : settings_.scale, values);
    recent_mean_[k] = now.mean;
    if (share >= 1 || (now.sd > 0 && sd_[k] > kImplausibleRatio * now.sd)) {
      mean_[k] = now.mean;
      sd_[k] = now.sd;
      continue;
    }
    const double shift = now.mean - mean_[k];
    mean_[k] += share * shift;
    sd_[k] = std::hypot(std::sqrt(1 - share) * sd_[k], std::sqrt(share) * now.sd,
                        std::sqrt(share * (1 - share)) * shift);
  }
}

bool Columns::has_moved() const {
  for (Index k = 0; k < width(); ++k) {
    const double then = adopted_sd_[k];
    if (sd_[k] > kLargestRatio * then) return true;
    if (is_scaled(k) && then > kLargestRatio * sd_[k]) return true;
    if (std::abs(recent_mean_[k] - adopted_mean_[k]) > kLargestShift * then) return true;
  }
  return false;
}

void Columns::adopt() {
  adopted_mean_ = recent_mean_;
  adopted_sd_ = sd_;
  varying_ = std::count_if(sd_.begin(), sd_.end(), [](double sd) { return sd > 0; });
  varying_ = std::max<Index>(varying_, 1);
  for (Index k = 0; k < width(); ++k) set_factor(k);
}

bool Columns::adopt_new(const Window& window) {
  bool any = false;
  for (Index k = 0; k < width(); ++k) {
    if (embedding_.factor[k] > 0 || departures_[k] < kFamiliar) continue;
    sd_[k] = moments_for(settings_.scale, window.x.column(k)).sd;
    set_factor(k);
    any = true;
  }
  return any;
}

double Columns::stretch() const {
  const double columns = settings_.open_gamma ? static_cast<double>(varying_) : 1;
  return settings_.kernel.stretch / std::sqrt(columns);
}

void Columns::set_factor(Index k) {
  const double scale = is_scaled(k) ? sd_[k] : 1;
  embedding_.factor[k] = std::isnormal(scale) ? stretch() / scale : 0;
}

void Columns::archive(const Archive& field) {
  field("center", embedding_.center);
  field("factor", embedding_.factor);
  field("varying", varying_);
  field("first", first_);
  field("departures", departures_);
  field("mean", mean_);
  field("sd", sd_);
  field("recent_mean", recent_mean_);
  field("adopted_mean", adopted_mean_);
  field("adopted_sd", adopted_sd_);
}

}  // namespace sturdy::online
