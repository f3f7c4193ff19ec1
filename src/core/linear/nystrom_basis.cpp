#include "core/linear/nystrom_basis.h"

#include <numeric>
#include <stdexcept>
#include <utility>

#include "core/algebra/cholesky.h"
#include "core/data/statistics.h"
#include "core/parallel_sum.h"
#include "core/simd/buffer.h"
#include "core/solvers/low_rank.h"
#include "core/vectors.h"

namespace sturdy {
namespace {

using simd::kTile;

// Landmarks stop when they leave this share of the kernel unexplained. The same share is added to
// their own kernel's diagonal, which bounds the coefficients.
constexpr double kNegligible = 1e-11;

// Pivoted Cholesky draws each landmark where the earlier ones explain the kernel least.
Indices choose_landmarks(const KernelMatrix& matrix, const Candidates& candidates, Index rank) {
  const auto sample = matrix.subset(candidates.rows);
  const Doubles& diagonal = sample->diagonal();
  const double typical = weighted_quantile(diagonal, candidates.weights, 0.9);
  Doubles weights = candidates.weights;
  double total = 0;
  for (Index i = 0; i < size_of(weights); ++i) {
    // A wild row would be drawn for its size alone.
    if (typical > 0 && diagonal[i] > 100 * typical)
      weights[i] *= std::pow(100 * typical / diagonal[i], 2);
    total += weights[i] * diagonal[i];
  }
  const Index columns = std::min(rank, sample->size()) + 1;
  const auto factor = LowRank::make(*sample, columns, Precision::kDouble);
  factor->grow(weights, kNegligible * total, columns);
  Indices landmarks = gather(candidates.rows, factor->pivots());
  if (landmarks.empty()) landmarks.push_back(candidates.rows[0]);
  return landmarks;
}

// What the subsets share. The features of x are whitening * K(landmarks, x).
struct Landmarks {
  std::unique_ptr<KernelMatrix> matrix;
  Indices rows;
  Doubles whitening;  // lower triangular, by rows
};

Doubles whitening_of(const KernelMatrix& matrix, const Indices& rows) {
  const Index size = size_of(rows);
  Doubles block(size * size + kTile);
  const Buffer<double> tiled(simd::padded(size) * size);
  matrix.fill(rows, rows, BlockLayout<double>{tiled.data(), simd::padded(size)});
  for (Index k = 0; k < size; ++k) {
    std::copy_n(&tiled[k * simd::padded(size)], size, &block[k * size]);
    double& diagonal = block[k * size + k];
    diagonal = diagonal > 0 ? diagonal * (1 + kNegligible) : 1;
  }
  Cholesky cholesky(&matrix.runtime());
  if (!cholesky.factor_with_lift(std::move(block), size)) {
    throw std::invalid_argument("`rank` needs a positive semi-definite kernel. Leave it out.");
  }
  return cholesky.inverse_factor();
}

class NystromBasis final : public Basis {
 public:
  NystromBasis(std::shared_ptr<const Landmarks> landmarks, Indices rows)
      : Basis(size_of(landmarks->rows), landmarks->matrix->runtime()),
        landmarks_(std::move(landmarks)),
        matrix_(*landmarks_->matrix),
        rows_(std::move(rows)) {
    squared_norms_ = gather(matrix_.diagonal(), rows_);
  }

  double work() const override { return matrix_.work() * static_cast<double>(columns()); }

  Doubles times(const double* w, double accuracy) const override {
    const Doubles coef = landmark_coef(w);
    const Precision precision = precision_for(landmarks_->rows, coef, accuracy);
    if (!packed_ || precision != packed_precision_) {
      packed_.reset();
      packed_ = matrix_.pack(rows_, precision);
      packed_precision_ = precision;
    }
    Doubles sums(simd::padded(rows()));
    packed_->accumulate(landmarks_->rows, coef, sums.data());
    sums.resize(rows());
    return sums;
  }

  Doubles transposed_times(const Doubles& coef, double accuracy) const override {
    // The sources are converted a block at a time, so that they stay in cache.
    constexpr Index kBlock = 8192;
    const Indices support = nonzero_positions(coef);
    const Precision precision =
        precision_for(gather(rows_, support), gather(coef, support), std::min(accuracy, harmless_));
    const auto targets = matrix_.pack(landmarks_->rows, precision);
    const auto add = [&](Index from, Index to, double* sums) {
      for (Index first = from; first < to; first += kBlock) {
        const Indices block(support.begin() + first,
                            support.begin() + std::min(first + kBlock, to));
        targets->accumulate(gather(rows_, block), gather(coef, block), sums);
      }
    };
    const Doubles sums = parallel_sum(runtime(), size_of(support), 512, simd::padded(columns()),
                                      work() * static_cast<double>(support.size()), add);
    Doubles product(columns());
    for (Index k = 0; k < columns(); ++k) product[k] = whitening_row(k).dot(view(sums).head(k + 1));
    return product;
  }

  void fill(const Indices& rows, double* tiles, Index stride) const override {
    constexpr Index kStrip = 16;
    const Index size = columns();
    matrix_.fill(gather(rows_, rows), landmarks_->rows, BlockLayout<double>{tiles, kTile, stride});
    alignas(64) double strip[kStrip * kTile];
    for (Index t = 0; t < simd::tiles_for(size_of(rows)); ++t, tiles += stride) {
      // A feature needs only the kernel values up to its own, so they are replaced from the last.
      for (Index end = size; end > 0; end -= kStrip) {
        const Index first = std::max<Index>(end - kStrip, 0);
        simd::loops<double>().products(
            tiles, end, {&landmarks_->whitening[first * size], size, end - first}, strip, kTile);
        std::copy_n(strip, (end - first) * kTile, tiles + first * kTile);
      }
    }
  }

  std::unique_ptr<Basis> subset(const Indices& rows) const override {
    return std::make_unique<NystromBasis>(landmarks_, gather(rows_, rows));
  }

  Function function(const Solution& solution, const Indices& /*rows*/) const override {
    return {landmarks_->rows, landmark_coef(&solution.coef[rows()]), {}, solution.intercept};
  }

 private:
  Eigen::Map<const Eigen::VectorXd> whitening_row(Index k) const {
    return {&landmarks_->whitening[k * columns()], k + 1};
  }

  Doubles landmark_coef(const double* w) const {
    Doubles coef(columns());
    for (Index k = 0; k < columns(); ++k) view(coef).head(k + 1) += w[k] * whitening_row(k);
    return coef;
  }

  Precision precision_for(const Indices& sources, const Doubles& coef, double accuracy) const {
    const bool rough = !(matrix_.single_precision_error(sources, coef) < accuracy);
    return rough || !fits_single_ ? Precision::kDouble : Precision::kSingle;
  }

  std::shared_ptr<const Landmarks> landmarks_;
  const KernelMatrix& matrix_;
  Indices rows_;
  // Wild rows overflow in single precision.
  bool fits_single_ = view(matrix_.diagonal()).maxCoeff() < 1e15;
  // Whitening magnifies the rounding in kernel sums. Up to this it leaves w close enough.
  double harmless_ = 0.1 / view(landmarks_->whitening).lpNorm<Eigen::Infinity>();
  mutable std::unique_ptr<PackedTargets> packed_;
  mutable Precision packed_precision_ = Precision::kSingle;
};

}  // namespace

std::unique_ptr<Basis> nystrom_basis(std::unique_ptr<KernelMatrix> matrix,
                                     const Candidates& candidates, Index rank) {
  check_diagonal(matrix->diagonal());
  Indices rows = sequence(matrix->size());
  const auto landmarks = std::make_shared<Landmarks>();
  landmarks->rows = choose_landmarks(*matrix, candidates, rank);
  landmarks->whitening = whitening_of(*matrix, landmarks->rows);
  landmarks->matrix = std::move(matrix);
  return std::make_unique<NystromBasis>(landmarks, std::move(rows));
}

}  // namespace sturdy
