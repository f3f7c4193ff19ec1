#include "core/data/statistics.h"

#include <algorithm>
#include <cmath>

namespace sturdy {
namespace {

// Sums of weights that differ by less than this share of the total count as equal.
constexpr double kTie = 1e-12;

struct Weighted {
  double value, weight;
};

double value_of(double item) { return item; }
double value_of(const Weighted& item) { return item.value; }

double weight_in(const double* first, const double* last) {
  return static_cast<double>(last - first);
}

double weight_in(const Weighted* first, const Weighted* last) {
  double total = 0;
  for (; first != last; ++first) total += first->weight;
  return total;
}

// Splits the items until one is left: the first whose cumulative weight reaches the target.
template <typename Item>
double select_quantile(std::vector<Item> items, double prob) {
  if (items.empty()) return std::nan("");
  const auto less = [](const Item& a, const Item& b) { return value_of(a) < value_of(b); };
  Item* first = items.data();
  Item* const end = first + items.size();
  Item* last = end;
  const double total = weight_in(first, last);
  const double tie = kTie * total;
  double wanted = prob * total;
  while (last - first > 1) {
    // Where the target would lie under equal weights, which settles that case in two splits.
    const auto size = static_cast<double>(last - first);
    const double guess = std::clamp(size * wanted / weight_in(first, last), size / 8, size * 7 / 8);
    Item* const middle = first + std::max(Index{1}, static_cast<Index>(guess));
    std::nth_element(first, middle, last, less);
    const double below = weight_in(first, middle);
    if (below >= wanted - tie) {
      last = middle;
    } else {
      wanted -= below;
      first = middle;
    }
  }
  if (last == end || weight_in(first, last) > wanted + tie) return value_of(*first);
  return value_of(*first) / 2 + value_of(*std::min_element(last, end, less)) / 2;
}

}  // namespace

double weighted_quantile(const Doubles& values, const Doubles& weights, double prob) {
  if (weights.empty()) return select_quantile(values, prob);
  std::vector<Weighted> items;
  items.reserve(values.size());
  for (Index i = 0; i < size_of(values); ++i) {
    if (weights[i] > 0) items.push_back({values[i], weights[i]});
  }
  return select_quantile(std::move(items), prob);
}

Indices sorted_order(const Doubles& values) {
  std::vector<std::pair<double, Index>> pairs(values.size());
  for (Index i = 0; i < size_of(values); ++i) pairs[i] = {values[i], i};
  std::sort(pairs.begin(), pairs.end());
  Indices order(values.size());
  for (Index i = 0; i < size_of(values); ++i) order[i] = pairs[i].second;
  return order;
}

double weight_of_one_row(const Doubles& weights) {
  double smallest = 1;
  for (const double weight : weights) {
    if (weight > 0) smallest = std::min(smallest, weight);
  }
  return smallest;
}

Summary summarise(const Sample& sample, double from, double to) {
  double total = 0;
  double sum = 0;
  double lowest = kInfinity;
  double highest = -kInfinity;
  sample.for_each([&](double value, double weight) {
    if (value < from || value > to) return;
    total += weight;
    sum += weight * value;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  });
  if (lowest >= highest) return {{total > 0 ? lowest : 0, 0}, 0, 0};

  // The second pass works in units of the range, and corrects the first pass's rounding.
  const double pivot = std::clamp(sum / total, lowest, highest);
  const double unit = std::max(highest / 2 - lowest / 2, std::numeric_limits<double>::min());
  const double inverse = 1 / unit;
  double first = 0;
  double second = 0;
  double third = 0;
  double fourth = 0;
  sample.for_each([&](double value, double weight) {
    if (value < from || value > to) return;
    const double deviation = (value - pivot) * inverse;
    first += weight * deviation;
    const double square = weight * deviation * deviation;
    second += square;
    third += square * deviation;
    fourth += square * deviation * deviation;
  });
  const double squares = std::max(0.0, second - first * first / total);
  const double sd = unit * std::sqrt(squares / (total - sample.one_row));
  const double skewness = third / second * std::sqrt(total / second);
  const double kurtosis = fourth / second * (total / second);
  return {{pivot + unit * (first / total), sd}, skewness, kurtosis};
}

Moments weighted_moments(const Doubles& values, const Doubles& weights) {
  const double* const frequencies = weights.empty() ? nullptr : weights.data();
  return summarise({values.data(), frequencies, size_of(values), 0, weight_of_one_row(weights)})
      .moments;
}

}  // namespace sturdy
