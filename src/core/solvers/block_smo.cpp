#include "core/solvers/block_smo.h"

#include "core/solvers/momentum.h"

namespace sturdy {
namespace {

// Stands in for the curvature along a flat direction, as between duplicate rows.
constexpr double kFlattest = 1e-12;
// Steps between two jumps of the momentum.
constexpr Index kBurst = 320;

// The coefficient after a step of `length`, landing exactly on the piece's end if it gets there.
double advance(double coef, const Piece& piece, double length) {
  return std::abs(length) >= std::abs(piece.end - coef) ? piece.end : coef + length;
}

}  // namespace

template <typename T>
Index BlockSmo<T>::solve(const KernelMatrix& kernel, DualBlock& block, bool penalised,
                         double tolerance, Index max_steps) {
  load(kernel, block, penalised);
  const auto scan = [&] { return simd::loops<T>().step_and_scan(slopes(), 0, row(0), 0, row(0)); };
  simd::Extremes extremes = scan();
  Momentum<T> momentum(
      {row(0), stride_, penalised, rising_, falling_, block.sums, change_.data(), block.coef});
  Index steps = 0;
  for (; steps < max_steps; ++steps) {
    if (!block.by_gain && steps > 0 && steps % kBurst == 0) {
      momentum.jump();
      for (Index i = 0; i < size_of(block.rows); ++i) {
        if (rising_[i].slope == falling_[i].slope) refresh(block, i);
      }
      extremes = scan();
    }
    if (!(SlopeRange{extremes.lowest_rise, extremes.highest_fall}.gap(penalised) > tolerance))
      break;
    if (penalised && block.by_gain) extremes = largest_gain(block, extremes);
    extremes = penalised ? step_single(block, extremes) : step_pair(block, extremes.lowest_rise_at);
  }
  return steps;
}

template <typename T>
void BlockSmo<T>::load(const KernelMatrix& kernel, const DualBlock& block, bool penalised) {
  const Index size = size_of(block.rows);
  stride_ = simd::padded(size);
  values_.reserve(stride_ * stride_);
  kernel.fill(block.rows, block.rows, BlockLayout<T>{values_.data(), stride_});
  if (penalised) std::for_each(row(0), row(size), [](T& value) { value += 1; });

  for (Buffer<T>* buffer : {&change_, &rise_, &fall_, &curvature_}) buffer->reserve(stride_);
  std::fill_n(change_.data(), stride_, T{0});
  std::fill_n(curvature_.data(), stride_, T{1});
  std::fill_n(rise_.data(), stride_, std::numeric_limits<T>::infinity());
  std::fill_n(fall_.data(), stride_, -std::numeric_limits<T>::infinity());
  diagonal_.resize(size);
  rising_.resize(size);
  falling_.resize(size);
  for (Index i = 0; i < size; ++i) {
    diagonal_[i] = kernel.diagonal()[block.rows[i]] + (penalised ? 1 : 0);
    refresh(block, i);
  }
}

template <typename T>
void BlockSmo<T>::refresh(const DualBlock& block, Index i) {
  rising_[i] = block.conjugates[i].rising(block.coef[i]);
  falling_[i] = block.conjugates[i].falling(block.coef[i]);
  rise_[i] = static_cast<T>(block.sums[i] + rising_[i].slope);
  fall_[i] = static_cast<T>(block.sums[i] + falling_[i].slope);
  curvature_[i] = static_cast<T>(diagonal_[i] + falling_[i].curvature);
}

template <typename T>
simd::Extremes BlockSmo<T>::step_pair(DualBlock& block, Index up) {
  const simd::Loops<T>& loops = simd::loops<T>();
  const T rise = change_[up] + rise_[up];
  const double own = diagonal_[up] + rising_[up].curvature;
  const Index down =
      loops.best_partner(slopes(), rise, static_cast<T>(own), row(up), curvature_.data());
  const double drop = change_[down] + fall_[down] - rise;
  const double bend = own + diagonal_[down] + falling_[down].curvature - 2.0 * row(up)[down];
  // No partner is found when the gains overflow: end the block, and let the caller judge.
  if (!(drop > 0)) return {up, down, 0, 0};
  const double length =
      std::min({drop / std::max(bend, kFlattest), rising_[up].end - block.coef[up],
                block.coef[down] - falling_[down].end});
  block.coef[up] = advance(block.coef[up], rising_[up], length);
  block.coef[down] = advance(block.coef[down], falling_[down], -length);
  refresh(block, up);
  refresh(block, down);
  return loops.step_and_scan(slopes(), static_cast<T>(length), row(up), static_cast<T>(-length),
                             row(down));
}

template <typename T>
simd::Extremes BlockSmo<T>::step_single(DualBlock& block, const simd::Extremes& extremes) {
  const bool rises = -extremes.lowest_rise > extremes.highest_fall;
  const Index i = rises ? extremes.lowest_rise_at : extremes.highest_fall_at;
  const Piece& piece = rises ? rising_[i] : falling_[i];
  const double slope = rises ? extremes.lowest_rise : extremes.highest_fall;
  const double before = block.coef[i];
  block.coef[i] =
      advance(before, piece, -slope / std::max(diagonal_[i] + piece.curvature, kFlattest));
  refresh(block, i);
  return simd::loops<T>().step_and_scan(slopes(), static_cast<T>(block.coef[i] - before), row(i), 0,
                                        row(i));
}

// Extremes that lead step_single() to the coefficient whose step lowers the dual most.
template <typename T>
simd::Extremes BlockSmo<T>::largest_gain(const DualBlock& block, simd::Extremes steepest) const {
  double largest = 0;
  for (Index i = 0; i < size_of(block.rows); ++i) {
    const double rise = change_[i] + rise_[i];
    const double fall = change_[i] + fall_[i];
    const double slope = std::max(-rise, fall);
    if (!(slope > 0)) continue;
    const Piece& piece = -rise > fall ? rising_[i] : falling_[i];
    const double bend = std::max(diagonal_[i] + piece.curvature, kFlattest);
    const double length = std::min(slope / bend, std::abs(piece.end - block.coef[i]));
    const double gain = length * (slope - bend * length / 2);
    if (gain > largest) {
      largest = gain;
      steepest = {i, i, rise, fall};
    }
  }
  return steepest;
}

template class BlockSmo<float>;
template class BlockSmo<double>;

}  // namespace sturdy
