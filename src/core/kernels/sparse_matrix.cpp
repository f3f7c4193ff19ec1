#include "core/kernels/sparse_matrix.h"

#include <utility>

#include "core/kernels/sparse_points.h"
#include "core/kernels/tiles.h"

namespace sturdy {
namespace {

using simd::kTile;

constexpr Index kSparseChunk = 16;
// Each source looks its columns up once per band of tiles, so bands are long.
constexpr Index kLongestBand = 64;
constexpr double kFixedWork = 40;
// A scattered multiply-add takes as long as this many vectorised ones.
constexpr double kScatterWork = 100;
// A squared distance under this share of the squared norm is recomputed from differences, if the
// norm is large enough for the lost digits to matter.
constexpr double kCancelled = 1e-4;
constexpr double kLargeNorm = 100;

// The mean number of rare columns that two rows share.
double mean_overlap(const CompressedRows& rare) {
  Doubles counts(rare.width);
  for (Index at = 0; at < rare.cells(); ++at) counts[rare.columns[at]] += 1;
  double pairs = 0;
  for (const double count : counts) pairs += count * count;
  return pairs / std::max(1.0, static_cast<double>(rare.size() * rare.size()));
}

class SparseMatrix final : public KernelMatrix {
 public:
  SparseMatrix(const Kernel& kernel, SparseOperands operands, const Runtime& runtime)
      : KernelMatrix(runtime),
        kernel_(kernel),
        targets_(std::move(operands.targets)),
        sources_(std::move(operands.sources)),
        pairing_(choose_pairing(kernel, sources_->common)),
        work_(kFixedWork + static_cast<double>(sources_->common.features) +
              kScatterWork * mean_overlap(sources_->rare)) {
    // The rare part is summed in double precision, so it adds nothing to the error of a distance.
    Doubles norms = sources_->common.squared_norms;
    for (Index i = 0; !kernel.radial && i < size_of(norms); ++i) {
      norms[i] += 2 * sources_->offsets[i];
      sources_->rare.for_entries(i, [&](Index, double value) { norms[i] += value * value; });
    }
    for (const double norm : norms) diagonal_.push_back(kernel.diagonal(norm));
    rounding_ = rounding_errors(kernel, norms, pairing_);
  }

  double work() const override { return work_; }

  std::unique_ptr<PackedTargets> pack(const Indices& targets, Precision precision) const override {
    if (precision == Precision::kSingle) return std::make_unique<Targets<float>>(*this, targets);
    return std::make_unique<Targets<double>>(*this, targets);
  }

  void fill(const Indices& targets, const Indices& sources, BlockLayout<float> out) const override {
    Targets<float>(*this, targets).fill(sources, out);
  }
  void fill(const Indices& targets, const Indices& sources,
            BlockLayout<double> out) const override {
    Targets<double>(*this, targets).fill(sources, out);
  }

  Filler filler(const Indices& targets) const override {
    const auto packed = std::make_shared<const Targets<float>>(*this, targets);
    return [packed](const Indices& sources, Index first_tile, BlockLayout<float> out) {
      packed->fill(sources, out, first_tile);
    };
  }

  std::unique_ptr<KernelMatrix> subset(const Indices& rows) const override {
    const auto points = std::make_shared<const SparsePoints>(sources_->subset(rows));
    return std::make_unique<SparseMatrix>(kernel_, SparseOperands{points, points}, runtime());
  }

 private:
  template <typename T>
  class Targets final : public PackedTargets {
   public:
    Targets(const SparseMatrix& matrix, const Indices& rows)
        : matrix_(matrix),
          rows_(rows),
          tiles_(matrix.kernel_, matrix.pairing_, matrix.targets_->common, rows),
          by_column_(matrix.targets_->rare.transposed(rows)),
          offsets_(gather(matrix.targets_->offsets, rows)) {
      offsets_.resize(tiles_.count() * kTile);
    }

    void accumulate(const Indices& sources, const Doubles& coef, double* sums) const override {
      const std::vector<T> weights(coef.begin(), coef.end());
      for_blocks(sources, 0, [&](Index tile, Index first, simd::Rows<T> block) {
        loops_.link_sums(matrix_.kernel_.link, {block.values, kTile, block.count}, &weights[first],
                         sums + tile * kTile);
      });
    }

    void fill(const Indices& sources, BlockLayout<T> out, Index first_tile = 0) const {
      for_blocks(sources, first_tile, [&](Index tile, Index first, simd::Rows<T> block) {
        loops_.link(matrix_.kernel_.link, block);
        for (Index s = 0; s < block.count; ++s) {
          std::copy_n(block.values + s * kTile, kTile, out.at(tile, first + s));
        }
      });
    }

   private:
    // Calls use(tile, first source, block) with the kernel's argument for each chunk of sources.
    template <typename Use>
    void for_blocks(const Indices& sources, Index first_tile, const Use& use) const {
      const SourceRows<T> common(matrix_.kernel_, matrix_.pairing_, matrix_.sources_->common,
                                 sources);
      const Index tiles = tiles_.count() - first_tile;
      // No value depends on the bands, so each thread can be given as many as the others.
      const Index threads = matrix_.runtime().threads();
      const Index bands = std::min(tiles, threads * (tiles / (threads * kLongestBand) + 1));
      const double work = matrix_.work() * static_cast<double>(size_of(sources) * tiles * kTile);
      matrix_.runtime().parallel_for(bands, work, [&](Index band) {
        const Index from = first_tile + band * tiles / bands;
        const Index to = first_tile + (band + 1) * tiles / bands;
        // The padding keeps the sources' rows off the same cache lines.
        const Index stride = (to - from) * kTile + 8;
        const Buffer<double> rare(kSparseChunk * stride);
        alignas(64) T block[kSparseChunk * kTile];
        for (Index first = 0; first < size_of(sources); first += kSparseChunk) {
          matrix_.runtime().check_interrupt();
          const Index count = std::min(kSparseChunk, size_of(sources) - first);
          for (Index s = 0; s < count; ++s) {
            pair_rare(sources[first + s], from * kTile, to * kTile, &rare[s * stride]);
          }
          for (Index tile = from; tile < to; ++tile) {
            common.pair(tiles_.tile(tile), first, count, block, kTile);
            for (Index s = 0; s < count; ++s) {
              const double* more = &rare[s * stride + (tile - from) * kTile];
              for (Index t = 0; t < kTile; ++t) block[s * kTile + t] += static_cast<T>(more[t]);
            }
            use(tile, first, simd::Rows<T>{block, kTile, count});
          }
        }
      });
    }

    // Writes what the rare columns add for one source and the targets from `first` to `end` - 1.
    void pair_rare(Index source, Index first, Index end, double* __restrict out) const {
      const SparsePoints& sources = *matrix_.sources_;
      const bool radial = matrix_.kernel_.radial;
      const double own = sources.offsets[source];
      for (Index start = first; start < end; start += kTile) {
        const double* offsets = &offsets_[start];
        for (Index t = 0; t < kTile; ++t) out[start - first + t] = own + offsets[t];
      }
      const int* const targets = by_column_.columns.data();
      sources.rare.for_entries(source, [&](Index k, double value) {
        const Index stop = by_column_.starts[k + 1];
        const double factor = radial ? 2 * value : value;
        Index at =
            std::lower_bound(targets + by_column_.starts[k], targets + stop, first) - targets;
        for (; at < stop && targets[at] < end; ++at) {
          out[targets[at] - first] += factor * by_column_.values[at];
        }
      });
      if (!radial || -own < kLargeNorm) return;
      for (Index t = first; t < std::min(end, size_of(rows_)); ++t) {
        if (out[t - first] < kCancelled * own) continue;
        out[t - first] = -sources.squared_distance(source, *matrix_.targets_, rows_[t]);
      }
    }

    const SparseMatrix& matrix_;
    const simd::Loops<T>& loops_ = simd::loops<T>();
    Indices rows_;
    TargetTiles<T> tiles_;
    CompressedRows by_column_;
    Doubles offsets_;
  };

  Kernel kernel_;
  std::shared_ptr<const SparsePoints> targets_;
  std::shared_ptr<const SparsePoints> sources_;
  Pairing pairing_;
  double work_;
};

}  // namespace

std::unique_ptr<KernelMatrix> sparse_kernel_matrix(const Kernel& kernel, const Features& targets,
                                                   const Features& sources,
                                                   const Runtime& runtime) {
  return std::make_unique<SparseMatrix>(
      kernel, make_sparse_points(kernel, targets, sources, runtime), runtime);
}

}  // namespace sturdy
