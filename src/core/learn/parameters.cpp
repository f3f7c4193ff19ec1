#include "core/learn/parameters.h"

#include <algorithm>

#include "core/knob.h"

namespace sturdy {
namespace {

using Kind = MixturePart::Kind;

constexpr double kStartNoise = 0.2;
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
  overall_ = reserve(1, knob("P_ALL", 3));
  noise_slot_ = reserve(1, knob("P_NOISE", 4));
  variables_ = reserve(width == 0 ? 0 : *std::max_element(columns.variable.begin(), columns.variable.end()) + 1, knob("P_VAR", 0.7));
  own_columns_ = reserve(width, knob("P_COL", 0.5));
  segments_ = reserve(size_of(columns.mass), knob("P_SEG", 0.7));
  const double size = classification ? knob("P_CLS", 3) : 1;
  if (width > 0) {
    if (knob("K_LIN", 0.2) > 0) add_part(Kind::kLinear, size * knob("K_LIN", 0.2), 1);
    if (knob("K_RBF", 0.5) > 0) add_part(Kind::kRbf, size * knob("K_RBF", 0.5), knob("D_RBF", 1));
    if (knob("K_LAP", 0.2) > 0) add_part(Kind::kLaplace, size * knob("K_LAP", 0.2), knob("D_LAP", 2));
    if (knob("K_PRO", 0.5) > 0) add_part(Kind::kProduct, size * knob("K_PRO", 0.5), knob("D_PRO", 0.7));
    if (knob("K_PRO2", 0) > 0) add_part(Kind::kProduct, size * knob("K_PRO2", 0), knob("D_PRO2", 4));
  }
  if (columns.wide || width == 0) {
    mixture_.parts.push_back({Kind::kAllColumns, 0, {gamma}});
    slots_.push_back({size, gamma, 0, reserve(1, 2), reserve(1, 1.5), 0, 0, 0});
  }
  rebuild();
}

Index Parameters::reserve(Index count, double prior_sd) {
  const Index first = size_of(values_);
  values_.resize(first + count);
  momentum_.resize(first + count);
  energy_.resize(first + count);
  prior_sd_.resize(first + count, prior_sd);
  return first;
}

// The part starts with `distance` as its mean argument.
void Parameters::add_part(Kind kind, double share, double distance) {
  const Index width = columns_.knots.width();
  const MixturePart part{kind, 0, Doubles(columns_.mass.size())};
  const double ratio = distance / total_of(contributions(columns_, kind, columns_.straight));
  slots_.push_back({share, kind == Kind::kProduct ? ratio : std::sqrt(ratio),
                    part.is_smooth() ? knob("B_SMOOTH", -2) : knob("B_ROUGH", 0), reserve(1, knob("P_SHARE", 2)), reserve(1, knob("P_BW", 1)),
                    reserve(width, knob("P_PART", 0.5)), reserve(width, knob("P_BLEND", 2)), reserve(size_of(columns_.mass), part.is_smooth() ? knob("P_SEGS", 1e-3) : knob("P_SEGR", 1e-3))});
  mixture_.parts.push_back(part);
}

static double seg_share(const MixturePart& part) { static const double s = knob("P_SMOOTHSEG", 0.3); return part.is_smooth() ? s : 1; }

template <typename Visit>
void Parameters::for_segments(Index part, Index column, const Visit& visit) const {
  const Slots& own = slots_[part];
  const double log_steepness = values_[own.steepness] + values_[own.columns + column] +
                               values_[variables_ + columns_.variable[column]] +
                               values_[own_columns_ + column];
  const double blend = 1 / (1 + std::exp(-own.start_blend - values_[own.blends + column]));
  const Knots& knots = columns_.knots;
  for (Index k = knots.starts[column] + 1; k < knots.starts[column + 1]; ++k) {
    const double straight = columns_.straight[k] - columns_.straight[k - 1];
    const double ranked = columns_.ranked[k] - columns_.ranked[k - 1];
    const double bend = knots.count(column) > 2 ? seg_share(mixture_.parts[part]) * values_[segments_ + k] + values_[own.segments + k] : 0;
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
        if (knots.count(j) == 2) return;
        slopes[segments_ + k] += seg_share(mixture_.parts[p]) * later * rise;
        slopes[own.segments + k] += later * rise;
      });
      for (const Index slot : {own.steepness, own.columns + j, own_columns_ + j,
                               variables_ + columns_.variable[j]}) {
        slopes[slot] += whole;
      }
    }
  }
  return slopes;
}

void Parameters::climb(const MixtureGradient& gradient, double weight, double rate) {
  const double b1 = knob("A_B1", 0.6), b2 = knob("A_B2", 0.8), eps = knob("A_EPS", 0.5), power = knob("A_POW", 0.7);
  const Doubles slopes = chain(gradient);
  steps_ += 1;
  const double c1 = 1 - std::pow(b1, steps_), c2 = 1 - std::pow(b2, steps_);
  for (Index i = 0; i < size_of(values_); ++i) {
    const double sd = prior_sd_[i];
    const double slope = sd * weight * slopes[i] - values_[i] / sd;
    momentum_[i] += (1 - b1) * (slope - momentum_[i]);
    energy_[i] += (1 - b2) * (slope * slope - energy_[i]);
    values_[i] += rate * std::min(sd * 2, std::pow(sd, power)) * momentum_[i] / c1 / (std::sqrt(energy_[i] / c2) + eps);
  }
  rebuild();
}

Mixture Parameters::finished() const {
  const Knots& knots = columns_.knots;
  Mixture kept{knots, mixture_.parts};
  const double total = amplitude();
  for (MixturePart& part : kept.parts) part.share /= total;
  return kept;
}

}  // namespace sturdy
