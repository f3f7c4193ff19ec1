#include "core/online/columns.h"

#include <cmath>

#include "core/data/wild_cells.h"

namespace sturdy::online {
namespace {

// A scale that is off by less than this ratio costs next to no accuracy.
constexpr double kLargestRatio = 1.5;
// A column is compared some thousand times in a long stream, and should not move by chance.
constexpr double kScaleErrors = 4;
// In standard deviations. No cell of a column without wild ones lies this far out in a window.
constexpr double kFarthest = 50;
// A counter then takes two windows to move by its scale.
constexpr double kWidest = 7;

// The log of the ratio by which the sd of these values may differ from that of their source. It is
// large for a column with a heavy tail or a rare value.
double scale_tolerance(const Doubles& values, const Moments& moments) {
  const double reach = kFarthest * moments.sd;
  const Sample sample{values.data(), nullptr, size_of(values)};
  const double kurtosis = summarise(sample, moments.mean - reach, moments.mean + reach).kurtosis;
  const double error = std::sqrt((kurtosis - 1) / static_cast<double>(4 * sample.size));
  return std::fmax(std::log(kLargestRatio), kScaleErrors * error);
}

// A column that rises or falls with time is about to leave the range that it had, as a counter
// always is, and a kernel must be this much wider to reach where it goes.
double widening(const Doubles& values, const Moments& moments) {
  const auto size = static_cast<double>(values.size());
  double correlation = 0;
  for (Index i = 0; i < size_of(values); ++i) {
    const double z = (values[i] - moments.mean) / moments.sd;
    const double time = std::sqrt(12.0) * ((static_cast<double>(i) + 0.5) / size - 0.5);
    if (std::abs(z) < kFarthest) correlation += z * time / size;
  }
  return std::clamp(0.05 / (1 - correlation * correlation), 1.0, kWidest);
}

}  // namespace

Moments moments_for(Scale scale, const Doubles& values) {
  const Sample sample{values.data(), nullptr, size_of(values)};
  return scale == Scale::kSd ? summarise(sample).moments : moments_without_wild_cells(sample);
}

void Columns::widen(Index width) {
  const Index old = this->width();
  if (!first_.empty()) first_.resize(width);
  for (Doubles* values : {&embedding_.center, &embedding_.factor, &departures_, &mean_, &sd_}) {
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

Moments Columns::moments(Index k, const Doubles& values) const {
  if (settings_.indicator[k]) return moments_for(Scale::kSd, values);
  Moments moments = moments_for(settings_.scale, values);
  if (settings_.scale == Scale::kRobust) moments.sd *= widening(values, moments);
  return moments;
}

void Columns::adopt(const Window& window) {
  for (Index k = 0; k < width(); ++k) {
    const Moments now = moments(k, window.column(k));
    mean_[k] = now.mean;
    if (now.sd > 0) sd_[k] = now.sd;
    embedding_.center[k] = is_scaled(k) ? mean_[k] : 0;
  }
  varying_ = std::count_if(sd_.begin(), sd_.end(), [](double sd) { return sd > 0; });
  varying_ = std::max<Index>(varying_, 1);
  for (Index k = 0; k < width(); ++k) set_factor(k);
}

bool Columns::has_moved(const Window& window) const {
  for (Index k = 0; k < width(); ++k) {
    if (departures_[k] < kFamiliar) continue;
    const Doubles values = window.column(k);
    const Moments now = moments(k, values);
    if (std::abs(now.mean - mean_[k]) > sd_[k]) return true;
    if (now.sd == 0) continue;
    // A column that is not scaled loses nothing by shrinking.
    const double growth = std::log(now.sd / sd_[k]);
    if ((is_scaled(k) ? std::abs(growth) : growth) > scale_tolerance(values, now)) return true;
  }
  return false;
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
  for (const Doubles* values : {&embedding_.center, &first_, &departures_, &mean_, &sd_}) {
    require_intact(size_of(*values) == width());
  }
}

}  // namespace sturdy::online
