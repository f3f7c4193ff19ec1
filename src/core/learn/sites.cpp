#include "core/learn/sites.h"

#include <numeric>
#include <optional>
#include <random>
#include <set>

#include "core/data/row_keys.h"
#include "core/data/statistics.h"

namespace sturdy {
namespace {

// Copies never disagree, but a few rows of a real table may share their x by chance.
constexpr double kDisagreeingShare = 0.1;
// Nobody copies a whole table this many times.
constexpr double kRowsPerCell = 20;

bool are_replicates(const Sites& sites, const Doubles& y) {
  Doubles counts(sites.size());
  std::vector<bool> disagrees(sites.size());
  for (Index row = 0; row < size_of(y); ++row) {
    const Index site = sites.of_row[row];
    counts[site] += 1;
    if (y[row] != y[sites.first_row[site]]) disagrees[site] = true;
  }
  double repeats = 0;
  double mixed = 0;
  for (Index site = 0; site < sites.size(); ++site) {
    repeats += counts[site] - 1;
    mixed += disagrees[site] ? counts[site] - 1 : 0;
  }
  const auto cells = static_cast<double>(sites.size());
  return (mixed > kDisagreeingShare * repeats && repeats > kDisagreeingShare * cells) ||
         repeats >= kRowsPerCell * cells;
}

// Whether no two rows have both their site and their class in common, as in a table of counts.
bool is_tabulated(const Sites& sites, const Response& response) {
  std::set<std::pair<Index, double>> cells;
  for (Index row = 0; row < size_of(response.y); ++row) {
    if (!cells.emplace(sites.of_row[row], response.y[row]).second) return false;
  }
  return response.classes > 0;
}

// The weight of one observation: the weights' greatest common divisor, if they have one.
std::optional<double> count_unit(const Doubles& weights) {
  // Rounding hides a divisor of less than this share of the smallest weight.
  const double least = *std::min_element(weights.begin(), weights.end());
  const double finest = 1e-5 * least;
  double unit = least;
  for (double weight : weights) {
    while (std::abs(weight = std::remainder(weight, unit)) > finest / 10) std::swap(weight, unit);
    if (std::abs(unit) < finest) return std::nullopt;
    // Each step of Euclid's method magnifies rounding, and this takes it off again.
    unit = least / std::round(least / std::abs(unit));
  }
  return unit;
}

}  // namespace

Indices sample_rows(const Sites& sites, const Response& response, Index most) {
  const Index rows = size_of(response.y);
  if (sites.size() <= most) return sequence(rows);
  const auto class_of = [&](Index row) {
    return response.classes == 0 ? 0 : static_cast<Index>(response.y[row]);
  };
  std::vector<Indices> members(std::max<Index>(response.classes, 1));
  for (Index row = 0; row < rows; ++row) members[class_of(row)].push_back(sites.of_row[row]);
  Doubles sizes;
  for (Indices& own : members) {
    std::sort(own.begin(), own.end());
    own.erase(std::unique(own.begin(), own.end()), own.end());
    sizes.push_back(static_cast<double>(own.size()));
  }
  Indices last(members.size());
  Index left = size_of(members);
  for (const Index c : sorted_order(sizes)) {
    const Index count = std::clamp<Index>(most / left--, 1, size_of(members[c]));
    last[c] = members[c][count - 1];
    most -= count;
  }
  Indices kept;
  for (Index row = 0; row < rows; ++row) {
    if (sites.of_row[row] <= last[class_of(row)]) kept.push_back(row);
  }
  return kept;
}

Sites find_sites(const Features& x, const Response& response) {
  const Doubles keys = row_keys(x);
  Sites sites{Indices(x.rows), {}, response.weights};
  for (const Index row : sorted_order(keys)) {
    if (sites.size() == 0 || keys[row] != keys[sites.first_row.back()]) {
      sites.first_row.push_back(row);
    }
    sites.of_row[row] = sites.size() - 1;
  }
  std::mt19937_64 random(2);
  Indices place = sequence(sites.size());
  for (Index i = sites.size() - 1; i > 0; --i) std::swap(place[i], place[random() % (i + 1)]);
  const Indices sorted_rows = sites.first_row;
  for (Index site = 0; site < sites.size(); ++site)
    sites.first_row[place[site]] = sorted_rows[site];
  for (Index& site : sites.of_row) site = place[site];

  sites.replicated = are_replicates(sites, response.y);
  const auto observation = [&](Index row) { return sites.replicated ? row : sites.of_row[row]; };
  Doubles totals(sites.replicated ? x.rows : sites.size());
  for (Index row = 0; row < x.rows; ++row) totals[observation(row)] += response.weights[row];
  sites.unit = weighted_moments(totals, {}).mean;
  const bool tabulated = sites.replicated && is_tabulated(sites, response);
  const std::optional<double> unit = tabulated ? count_unit(totals) : std::nullopt;
  sites.counted = unit.has_value();
  sites.unit = unit.value_or(sites.unit);
  const double usual = weighted_quantile(totals, {}, 0.5);
  for (Index row = 0; row < x.rows; ++row) {
    sites.evidence[row] /=
        sites.replicated ? sites.unit : std::max(usual, totals[observation(row)]);
  }
  return sites;
}

}  // namespace sturdy
