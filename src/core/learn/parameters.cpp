#include "core/learn/parameters.h"

#include <algorithm>
#include <array>

namespace sturdy {
namespace {

using Kind = MixturePart::Kind;

// Where each part starts. Halving or doubling any of these changes the mean test error by under 1%.
struct Start {
  Kind kind;
  double share;     // of the variance of a standardised response
  double distance;  // the mean argument of the kernel
};
constexpr std::array<Start, 4> kStarts{{{Kind::kLinear, 0.2, 1},
                                        {Kind::kRbf, 0.5, 1},
                                        {Kind::kLaplace, 0.2, 2},
                                        {Kind::kProduct, 0.5, 0.7}}};
constexpr double kStartNoise = 0.2;
// A probit function of three times that variance gets about five labels in six right.
constexpr double kProbitVariance = 3;

// Priors on logarithms. Those of which there is one are vague. Those of which there is one for each
// column are narrow, since with wider ones a table of 200 rows and 60 columns is fitted to its
// noise, and have heavy tails, so that the few columns that matter can still stand out.
constexpr Prior kOverallPrior{3, 3};
constexpr Prior kNoisePrior{4, 3};
constexpr Prior kSharePrior{2, 3};
constexpr Prior kBandwidthPrior{1, 3};
constexpr Prior kVariablePrior{0.45, 3};
constexpr Prior kColumnPrior{0.3, 3};
// Half this would hide the thresholds that trees find, and more makes small tables' effects wiggle.
constexpr Prior kSegmentPrior{0.6, 1000};
// On the log odds of ranks against values. A smooth part starts near the values.
constexpr Prior kBlendPrior{2, 3};
constexpr double kSmoothBlend = -2;
// A smooth part follows the bends of a column's map only so far.
constexpr double kSmoothBend = 0.3;

// A column that adds less than this share of the noise's variance to a part is left out of it.
constexpr double kIdleShare = 1e-3;
// Kernel values are in single precision, and less noise than this would not cover their rounding.
constexpr double kLeastNoiseShare = 1e-5;

// A column's mean contribution to a part's distance, or to a linear part's variance.
double contribution(Kind kind, const double* values, const double* mass, Index knots) {
  double total = 0;
  for (Index a = 0; a < knots; ++a) {
    for (Index b = 0; b < a; ++b) {
      const double gap = values[a] - values[b];
      total += 2 * mass[a] * mass[b] * (kind == Kind::kProduct ? gap : gap * gap);
    }
  }
  return kind == Kind::kLinear ? total / 2 : total;
}

Doubles contributions(const MappedColumns& columns, Kind kind, const Doubles& values) {
  const Knots& knots = columns.knots;
  Doubles each(knots.width());
  for (Index j = 0; j < knots.width(); ++j) {
    const Index first = knots.starts[j];
    each[j] = contribution(kind, &values[first], &columns.mass[first], knots.count(j));
  }
  return each;
}

double total_of(const Doubles& values) {
  double total = 0;
  for (const double value : values) total += value;
  return total;
}

}  // namespace

MixtureGradient::MixtureGradient(const Mixture& mixture) : log_shares(mixture.parts.size()) {
  for (const MixturePart& part : mixture.parts) values.emplace_back(part.values.size());
}

void MixtureGradient::add(const MixtureGradient& other) {
  log_noise += other.log_noise;
  for (Index p = 0; p < size_of(values); ++p) {
    log_shares[p] += other.log_shares[p];
    for (Index k = 0; k < size_of(values[p]); ++k) values[p][k] += other.values[p][k];
  }
}

Parameters::Parameters(const MappedColumns& columns, double gamma, bool classification)
    : columns_(columns), mixture_{columns.knots, {}} {
  const Index width = columns.knots.width();
  const Index variables =
      width == 0 ? 0 : *std::max_element(columns.variable.begin(), columns.variable.end()) + 1;
  overall_ = values_.add(1, kOverallPrior);
  noise_slot_ = values_.add(1, kNoisePrior);
  variables_ = values_.add(variables, kVariablePrior);
  own_columns_ = values_.add(width, kColumnPrior);
  segments_ = values_.add(size_of(columns.mass), kSegmentPrior);
  const double size = classification ? kProbitVariance : 1;
  for (const Start& start : kStarts) {
    if (width > 0) add_part(start.kind, size * start.share, start.distance);
  }
  if (columns.needs_all_columns()) {
    mixture_.parts.push_back({Kind::kAllColumns, 0, {gamma}});
    slots_.push_back(
        {size, gamma, values_.add(1, kSharePrior), values_.add(1, kBandwidthPrior), 0, 0});
  }
  rebuild();
}

void Parameters::add_part(Kind kind, double share, double distance) {
  const Index width = columns_.knots.width();
  const double ratio = distance / total_of(contributions(columns_, kind, columns_.straight));
  slots_.push_back({share, kind == Kind::kProduct ? ratio : std::sqrt(ratio),
                    values_.add(1, kSharePrior), values_.add(1, kBandwidthPrior),
                    values_.add(width, kColumnPrior), values_.add(width, kBlendPrior)});
  mixture_.parts.push_back({kind, 0, Doubles(columns_.mass.size())});
}

double Parameters::bend_share(Index part, Index column) const {
  if (columns_.knots.count(column) == 2) return 0;
  return mixture_.parts[part].is_smooth() ? kSmoothBend : 1;
}

template <typename Visit>
void Parameters::for_segments(Index part, Index column, const Visit& visit) const {
  const Slots& own = slots_[part];
  const double log_steepness = values_[own.steepness] + values_[own.columns + column] +
                               values_[variables_ + columns_.variable[column]] +
                               values_[own_columns_ + column];
  const double start_blend = mixture_.parts[part].is_smooth() ? kSmoothBlend : 0;
  const double blend = 1 / (1 + std::exp(-start_blend - values_[own.blends + column]));
  const Knots& knots = columns_.knots;
  for (Index k = knots.starts[column] + 1; k < knots.starts[column + 1]; ++k) {
    const double straight = columns_.straight[k] - columns_.straight[k - 1];
    const double ranked = columns_.ranked[k] - columns_.ranked[k - 1];
    const double bend = bend_share(part, column) * values_[segments_ + k];
    const double steepness = own.start_steepness * std::exp(log_steepness + bend);
    visit(k, steepness * (straight + blend * (ranked - straight)),
          steepness * blend * (1 - blend) * (ranked - straight));
  }
}

void Parameters::rebuild() {
  const Knots& knots = columns_.knots;
  for (Index p = 0; p < size_of(slots_); ++p) {
    MixturePart& part = mixture_.parts[p];
    part.share = slots_[p].start_share * std::exp(values_[overall_] + values_[slots_[p].share]);
    if (part.kind == Kind::kAllColumns) {
      part.values[0] = slots_[p].start_steepness * std::exp(values_[slots_[p].steepness]);
      continue;
    }
    for (Index j = 0; j < knots.width(); ++j) {
      part.values[knots.starts[j]] = 0;
      double mean = 0;
      for_segments(p, j, [&](Index k, double rise, double /*blend_slope*/) {
        part.values[k] = part.values[k - 1] + rise;
        mean += columns_.mass[k] * part.values[k];
      });
      for (Index k = knots.starts[j]; k < knots.starts[j + 1]; ++k) part.values[k] -= mean;
    }
  }
  noise_ = kStartNoise * std::exp(values_[overall_] + values_[noise_slot_]) +
           kLeastNoiseShare * amplitude();
}

double Parameters::amplitude() const {
  double total = 0;
  for (const MixturePart& part : mixture_.parts) {
    const bool linear = part.kind == Kind::kLinear;
    total += part.share * (linear ? total_of(contributions(columns_, part.kind, part.values)) : 1);
  }
  return total;
}

Doubles Parameters::chain(const MixtureGradient& gradient) const {
  const Knots& knots = columns_.knots;
  Doubles slopes(values_.size());
  const double total = amplitude();
  const double at_floor = gradient.log_noise * kLeastNoiseShare * total / noise_;
  slopes[noise_slot_] = gradient.log_noise - at_floor;
  slopes[overall_] = gradient.log_noise + total_of(gradient.log_shares);
  for (Index p = 0; p < size_of(slots_); ++p) {
    const Slots& own = slots_[p];
    const Doubles& by_value = gradient.values[p];
    slopes[own.share] = gradient.log_shares[p] + at_floor * mixture_.parts[p].share / total;
    if (mixture_.parts[p].kind == Kind::kAllColumns) {
      slopes[own.steepness] = by_value[0];
      continue;
    }
    for (Index j = 0; j < knots.width(); ++j) {
      // A rise lifts all later knots, and lifting every knot changes nothing.
      double later = 0;
      double whole = 0;
      for_segments(p, j, [&](Index k, double rise, double blend_slope) {
        later -= by_value[k - 1];
        whole += later * rise;
        slopes[own.blends + j] += later * blend_slope;
        slopes[segments_ + k] += bend_share(p, j) * later * rise;
      });
      for (const Index slot :
           {own.steepness, own.columns + j, own_columns_ + j, variables_ + columns_.variable[j]}) {
        slopes[slot] += whole;
      }
    }
  }
  return slopes;
}

void Parameters::climb(const MixtureGradient& gradient, double weight, double rate) {
  values_.climb(chain(gradient), weight, rate);
  rebuild();
}

Mixture Parameters::finished() const {
  const Knots& knots = columns_.knots;
  Mixture kept{knots, {}};
  const double total = amplitude();
  const double idle = kIdleShare * noise_;
  for (MixturePart part : mixture_.parts) {
    bool used = part.kind == Kind::kAllColumns;
    const Doubles each = used ? Doubles() : contributions(columns_, part.kind, part.values);
    for (Index j = 0; j < size_of(each); ++j) {
      // A rooted distance gains most from a column when the others are near zero.
      if (part.share * (part.kind == Kind::kLaplace ? std::sqrt(each[j]) : each[j]) > idle) {
        used = true;
      } else {
        std::fill_n(&part.values[knots.starts[j]], knots.count(j), 0.0);
      }
    }
    part.share /= total;
    if (used || (kept.parts.empty() && part.kind == mixture_.parts.back().kind))
      kept.parts.push_back(std::move(part));
  }
  return kept;
}

}  // namespace sturdy
