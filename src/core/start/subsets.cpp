#include "core/start/subsets.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <random>

#include "core/data/row_keys.h"
#include "core/data/statistics.h"
#include "core/vectors.h"

namespace sturdy {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Beyond this a subset is almost never free of errors, and the convex start has to do.
constexpr Index kMostSubsetColumns = 40;
// Enough to find the basin. The fit itself then uses every row.
constexpr Index kMostSubsetRows = 1000;
constexpr double kMostSubsets = 500;
constexpr Index kFinalists = 5;
// The bisquare's widths for a breakdown point of a half, and for 95% efficiency.
constexpr double kScaleWidth = 1.548;
constexpr double kFitWidth = 4.685;

struct Plane {
  VectorXd coef;
  double scale = kInfinity;
};

class SubsetSearch {
 public:
  SubsetSearch(MatrixXd x, VectorXd y, const VectorXd& weights)
      : x_(std::move(x)), y_(std::move(y)), weights_(weights.array()) {}

  VectorXd fit(const Runtime& runtime) const {
    const Index size = x_.cols();
    // So many that with 40% errors one is free of them, 999 times in 1,000.
    const double count = std::min(kMostSubsets, 7 / std::pow(0.6, static_cast<double>(size)));
    std::mt19937_64 random(1);
    Indices order = sequence(x_.rows());
    std::vector<Plane> best(kFinalists, scored(solve(x_, y_, weights_)));
    for (Index subset = 0; subset < static_cast<Index>(count); ++subset) {
      runtime.check_interrupt();
      MatrixXd rows(size, size);
      VectorXd values(size);
      for (Index k = 0; k < size; ++k) {
        std::swap(order[k], order[k + random() % (order.size() - k)]);
        rows.row(k) = x_.row(order[k]);
        values[k] = y_[order[k]];
      }
      const VectorXd coef = solve(rows, values, ArrayXd::Ones(size));
      if (!(excess(residuals(coef), best.back().scale) < 1)) continue;
      best.back() = scored(coef);
      std::stable_sort(best.begin(), best.end(), is_tighter);
    }
    for (Plane& plane : best) {
      for (int step = 0; step < 10; ++step) plane = scored(reweighted(plane, kScaleWidth));
    }
    Plane plane = *std::min_element(best.begin(), best.end(), is_tighter);
    for (int step = 0; step < 20; ++step) plane.coef = reweighted(plane, kFitWidth);
    return plane.coef;
  }

 private:
  static bool is_tighter(const Plane& a, const Plane& b) { return a.scale < b.scale; }

  // The slight ridge gives no slope to a level that the rows lack.
  static VectorXd solve(const MatrixXd& x, const VectorXd& y, const ArrayXd& weights) {
    const MatrixXd weighted = weights.matrix().asDiagonal() * x;
    MatrixXd gram = weighted.transpose().lazyProduct(x);
    gram.diagonal().array() += 1e-8 * (1 + gram.diagonal().array());
    return gram.llt().solve(weighted.transpose() * y);
  }

  ArrayXd residuals(const VectorXd& coef) const { return y_ - x_ * coef; }

  static ArrayXd inside(const ArrayXd& residuals, double width) {
    return (1 - (residuals / width).square()).max(0);
  }

  // Above 1 if the residuals' scale is larger than `scale`.
  double excess(const ArrayXd& residuals, double scale) const {
    const double freedom = weights_.sum() - static_cast<double>(x_.cols());
    return 2 * (weights_ * (1 - inside(residuals, kScaleWidth * scale).cube())).sum() / freedom;
  }

  Plane scored(const VectorXd& coef) const {
    const ArrayXd sizes = residuals(coef).abs();
    const double median = weighted_quantile({sizes.data(), sizes.data() + sizes.size()}, {}, 0.5);
    // Where most rows lie on the plane, the scale is that of rounding.
    constexpr double kLeast = 1e-9;
    double scale = std::max(kLeast, kSdPerMedianDistance * median);
    for (int step = 0; step < 8; ++step) {
      scale = std::max(kLeast, scale * std::sqrt(excess(sizes, scale)));
    }
    return std::isfinite(scale) ? Plane{coef, scale} : Plane{coef};
  }

  VectorXd reweighted(const Plane& plane, double width) const {
    return solve(x_, y_, weights_ * inside(residuals(plane.coef), width * plane.scale).square());
  }

  MatrixXd x_;
  VectorXd y_;
  ArrayXd weights_;
};

}  // namespace

Doubles high_breakdown_fit(const Features& x, const Doubles& y, const Doubles& weights,
                           const Runtime& runtime) {
  if (x.columns > kMostSubsetColumns) return {};
  // Equal rows become one, so that a weight of 2 gives the subsets of a repeated row.
  Doubles keys = row_keys(x);
  for (Index i = 0; i < x.rows; ++i) keys[i] += squash(y[i]);
  Indices distinct;
  Doubles totals;
  for (const Index row : sorted_order(keys)) {
    if (distinct.empty() || keys[row] != keys[distinct.back()]) {
      distinct.push_back(row);
      totals.push_back(0);
    }
    totals.back() += weights[row];
  }
  const Index count = std::min(size_of(distinct), kMostSubsetRows);
  if (count < 3 * (x.columns + 1)) return {};
  Indices picked(count);
  for (Index i = 0; i < count; ++i) picked[i] = i * size_of(distinct) / count;
  const Indices rows = gather(distinct, picked);
  Doubles counts = gather(totals, picked);
  view(counts) /= view(counts).mean();

  // Squares of wilder cells would overflow.
  const auto scaled = [&](double value, Index k) {
    return std::clamp((value - x.center[k]) / x.scale[k], -1e50, 1e50);
  };
  MatrixXd sample = MatrixXd::Ones(count, x.columns + 1);
  Doubles storage;
  for (Index k = 0; k < x.columns; ++k) {
    const double* const values = x.dense_column(k, storage);
    for (Index i = 0; i < count; ++i) sample(i, k) = scaled(values[rows[i]], k);
  }
  const VectorXd coef =
      SubsetSearch(std::move(sample), view(gather(y, rows)), view(counts)).fit(runtime);
  if (!coef.allFinite()) return {};
  Doubles fitted(x.rows, coef[x.columns]);
  for (Index k = 0; k < x.columns; ++k) {
    const double* const values = x.dense_column(k, storage);
    for (Index i = 0; i < x.rows; ++i) fitted[i] += coef[k] * scaled(values[i], k);
  }
  return fitted;
}

}  // namespace sturdy
