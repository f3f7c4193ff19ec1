#include "core/linear/basis.h"

#include "core/kernels/kernel_matrix.h"
#include "core/simd/buffer.h"
#include "core/simd/gram.h"
#include "core/vectors.h"

namespace sturdy {

void Basis::add_gram(const Indices& rows, const Doubles& weights, double* sums) const {
  using simd::kTile;
  constexpr Index kBandRows = simd::kGramBand * kTile;
  const Index stride = (columns_ + 1) * kTile;
  const Buffer<double> tiles(std::min(simd::kGramBand, simd::tiles_for(size_of(rows))) * stride);
  for (Index first = 0; first < size_of(rows); first += kBandRows) {
    runtime_.check_interrupt();
    const Index length = std::min(kBandRows, size_of(rows) - first);
    const Index count = simd::tiles_for(length);
    fill(Indices(&rows[first], &rows[first] + length), tiles.data(), stride);
    for (Index t = 1; t <= count; ++t) std::fill_n(&tiles[t * stride - kTile], kTile, 1.0);
    double padded[kBandRows] = {};
    std::copy_n(&weights[first], length, padded);
    simd::add_gram<double>({tiles.data(), stride, columns_ + 1}, count, padded, sums);
  }
}

double Basis::gram_work() const {
  constexpr double kFillWork = 30;
  const auto size = static_cast<double>(columns_ + 1);
  return size * (size / 2 + kFillWork);
}

Function Basis::function(const Solution& solution, const Indices& rows) const {
  const auto slopes = solution.coef.begin() + size_of(rows);
  const Indices support = nonzero_positions(Doubles(solution.coef.begin(), slopes));
  return {gather(rows, support), gather(solution.coef, support),
          Doubles(slopes, solution.coef.end()), solution.intercept};
}

Solution solution_on(const Basis& basis, const Doubles& coef, double intercept) {
  const Index rows = basis.rows();
  if (coef.empty()) return {Doubles(rows + basis.columns()), Doubles(rows), intercept};
  return {coef, basis.times(coef.data() + rows, 0), intercept,
          view(coef).tail(basis.columns()).squaredNorm()};
}

void center_intercept(const Loss& loss, const Problem& problem, double tolerance,
                      Solution& solution) {
  const Piecewise& base = loss.base();
  if (problem.penalised_intercept || !loss.is_convex()) return;
  if (base.above.curvature > 0 || base.below.curvature > 0) return;
  // The solver may have stopped just outside either end.
  for (const double offset : {tolerance, -tolerance}) {
    double slope = 0;
    double mass = 0;
    double lowest = -kInfinity;
    double highest = kInfinity;
    for (Index i = 0; i < problem.size(); ++i) {
      const double sign = problem.sign[i];
      const double v = sign * (solution.sums[i] + solution.intercept + offset - problem.target[i]);
      const double pull = problem.cost[i] * (base.above.jump * (v > base.above.edge ? 1 : 0) -
                                             base.below.jump * (v < -base.below.edge ? 1 : 0));
      slope += sign * pull;
      mass += std::abs(pull);
    }
    if (std::abs(slope) > 1e-11 * mass) continue;
    for (Index i = 0; i < problem.size(); ++i) {
      const double excess = solution.sums[i] + solution.intercept + offset - problem.target[i];
      const auto stop_at = [&](const Arm& arm, double side) {
        if (arm.jump == 0 || problem.cost[i] == 0) return;
        const double shift = side * problem.sign[i] * arm.edge - excess;
        if (shift > 0) highest = std::min(highest, shift);
        if (shift <= 0) lowest = std::max(lowest, shift);
      };
      stop_at(base.above, 1);
      stop_at(base.below, -1);
    }
    if (std::isfinite(highest - lowest)) solution.intercept += offset + (lowest + highest) / 2;
    return;
  }
}

}  // namespace sturdy
