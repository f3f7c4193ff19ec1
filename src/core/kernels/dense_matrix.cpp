#include "core/kernels/dense_matrix.h"

#include <numeric>
#include <utility>

#include "core/kernels/tiles.h"

namespace sturdy {
namespace {

using simd::kTile;

// Sources per call of the loops: their block stays in L1, and single-precision sums stay short.
constexpr Index kChunk = 32;
// Tiles per task, which share each chunk of sources while it is in cache.
constexpr Index kBand = 4;
// Tasks of a symmetric product. Each has its own sums, so their number must not follow the threads.
constexpr Index kMirrorTasks = 16;
constexpr double kLinkWork = 10;

class DenseMatrix final : public KernelMatrix {
 public:
  DenseMatrix(const Kernel& kernel, const std::shared_ptr<const Points>& targets,
              const std::shared_ptr<const Points>& sources, const Runtime& runtime)
      : KernelMatrix(runtime),
        kernel_(kernel),
        targets_(targets),
        sources_(sources),
        pairing_(choose_pairing(kernel, *sources)) {
    for (const double norm : sources->squared_norms) diagonal_.push_back(kernel.diagonal(norm));
    rounding_ = rounding_errors(kernel, sources->squared_norms, pairing_);
  }

  double work() const override {
    const double share = pairing_ == Pairing::kSparseProducts ? 0.3 : 1;
    return kLinkWork + share * static_cast<double>(sources_->features);
  }

  std::unique_ptr<PackedTargets> pack(const Indices& targets, Precision precision) const override {
    if (kernel_.is_linear()) return std::make_unique<LinearTargets>(*this, targets);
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

  // The sums of a linear kernel take one pass over the data, however many sources they have.
  bool repays_keeping() const override {
    constexpr Index kMostRowsPerFeature = 8;
    return KernelMatrix::repays_keeping() &&
           (!kernel_.is_linear() || size() <= kMostRowsPerFeature * sources_->features);
  }

  std::unique_ptr<KernelMatrix> subset(const Indices& rows) const override {
    const auto points = std::make_shared<const Points>(sources_->subset(rows));
    return std::make_unique<DenseMatrix>(kernel_, points, points, runtime());
  }

  Doubles multiply(const Doubles& coef, Precision precision) const override {
    if (kernel_.is_linear()) return KernelMatrix::multiply(coef, precision);
    Indices order = nonzero_positions(coef);
    const Indices support = order;
    for (Index i = 0; i < size(); ++i) {
      if (coef[i] == 0) order.push_back(i);
    }
    const Doubles sums = precision == Precision::kSingle
                             ? Targets<float>(*this, order).mirror(support, gather(coef, support))
                             : Targets<double>(*this, order).mirror(support, gather(coef, support));
    Doubles product(size());
    for (Index i = 0; i < size(); ++i) product[order[i]] = sums[i];
    return product;
  }

 private:
  template <typename T>
  class Targets final : public PackedTargets {
   public:
    Targets(const DenseMatrix& matrix, const Indices& rows)
        : matrix_(matrix), tiles_(matrix.kernel_, matrix.pairing_, *matrix.targets_, rows) {}

    void accumulate(const Indices& sources, const Doubles& coef, double* sums) const override {
      const SourceRows<T> rows = source_rows(sources);
      const std::vector<T> weights(coef.begin(), coef.end());
      for_chunks(size_of(sources), 0, [&](Index tile, Index first, Index count) {
        alignas(64) T block[kChunk * kTile];
        rows.pair(tiles_.tile(tile), first, count, block, kTile);
        loops_.link_sums(link(), {block, kTile, count}, &weights[first], sums + tile * kTile);
      });
    }

    void fill(const Indices& sources, BlockLayout<T> out, Index first_tile = 0) const {
      const SourceRows<T> rows = source_rows(sources);
      for_chunks(size_of(sources), first_tile, [&](Index tile, Index first, Index count) {
        rows.pair(tiles_.tile(tile), first, count, out.at(tile, first), out.source_stride);
        loops_.link(link(), {out.at(tile, first), out.source_stride, count});
      });
    }

    // The kernel sums when the sources are the leading targets: each value among those serves
    // twice.
    Doubles mirror(const Indices& sources, const Doubles& coef) const {
      const SourceRows<T> rows = source_rows(sources);
      const Index count = size_of(sources);
      const Index length = tiles_.count() * kTile;
      const Index source_tiles = simd::tiles_for(count);
      const Index tasks = std::clamp<Index>(source_tiles / 4, 1, kMirrorTasks);
      std::vector<T> weights(coef.begin(), coef.end());
      weights.resize(source_tiles * kTile);
      Doubles sums(tasks * length);
      matrix_.runtime().parallel_for(tasks, work(count) / 2, [&](Index task) {
        for (Index own = task; own < source_tiles; own += tasks) {
          matrix_.runtime().check_interrupt();
          mirror_tile(rows, count, weights, own, &sums[task * length]);
        }
      });
      for (Index task = 1; task < tasks; ++task) {
        for (Index i = 0; i < length; ++i) sums[i] += sums[task * length + i];
      }
      return sums;
    }

   private:
    simd::Link link() const { return matrix_.kernel_.link; }
    double work(Index sources) const {
      return matrix_.work() * static_cast<double>(sources * tiles_.count() * kTile);
    }
    SourceRows<T> source_rows(const Indices& sources) const {
      return {matrix_.kernel_, matrix_.pairing_, *matrix_.sources_, sources};
    }

    template <typename Body>
    void for_chunks(Index sources, Index first_tile, const Body& body) const {
      const Index band = tiles_.count() < 8 * kBand ? 1 : kBand;
      const Index bands = (tiles_.count() - first_tile + band - 1) / band;
      matrix_.runtime().parallel_for(bands, work(sources), [&](Index b) {
        const Index start = first_tile + b * band;
        const Index end = std::min(start + band, tiles_.count());
        for (Index stripe = 0; stripe < sources; stripe += 8 * kChunk) {
          const Index stop = std::min(stripe + 8 * kChunk, sources);
          for (Index tile = start; tile < end; ++tile) {
            for (Index first = stripe; first < stop; first += kChunk) {
              body(tile, first, std::min(kChunk, stop - first));
            }
          }
        }
      });
    }

    // Pairs the sources of tile `own` with that tile and all later ones.
    void mirror_tile(const SourceRows<T>& rows, Index sources, const std::vector<T>& weights,
                     Index own, double* sums) const {
      constexpr Index kTilesPerFlush = 16;
      const Index stop = std::min((own + 1) * kTile, sources);
      alignas(64) T block[kTile * kTile];
      alignas(64) T mirrored[kTile * simd::kMaxLanes];
      const simd::Rows<const T> values{block, kTile, stop - own * kTile};
      const T* coef = &weights[own * kTile];
      for (Index start = own; start < tiles_.count(); start += kTilesPerFlush) {
        std::fill_n(mirrored, kTile * simd::kMaxLanes, T{0});
        for (Index t = start; t < std::min(start + kTilesPerFlush, tiles_.count()); ++t) {
          rows.pair(tiles_.tile(t), own * kTile, values.count, block, kTile);
          if (t == own || t * kTile >= sources) {
            loops_.link_sums(link(), values, coef, sums + t * kTile);
          } else {
            loops_.link_sums_mirrored(link(), values, coef, sums + t * kTile, &weights[t * kTile],
                                      mirrored);
          }
        }
        for (Index s = 0; s < values.count && start * kTile < sources; ++s) {
          const T* cells = mirrored + s * simd::kMaxLanes;
          sums[own * kTile + s] += std::accumulate(cells, cells + simd::kMaxLanes, T{0});
        }
      }
    }

    const DenseMatrix& matrix_;
    const simd::Loops<T>& loops_ = simd::loops<T>();
    TargetTiles<T> tiles_;
  };

  // The sources of a linear kernel add up to one row, so double precision costs next to nothing.
  class LinearTargets final : public PackedTargets {
   public:
    LinearTargets(const DenseMatrix& matrix, const Indices& rows)
        : sources_(*matrix.sources_),
          tiles_(matrix.kernel_, Pairing::kDifferences, *matrix.targets_, rows) {}

    void accumulate(const Indices& sources, const Doubles& coef, double* sums) const override {
      Doubles slopes(sources_.features);
      for (Index s = 0; s < size_of(sources); ++s) {
        const double* row = sources_.row(sources[s]);
        for (Index k = 0; k < sources_.features; ++k) slopes[k] += coef[s] * row[k];
      }
      for (Index t = 0; t < tiles_.count(); ++t) {
        simd::loops<double>().link_sums({}, {tiles_.tile(t), kTile, sources_.features},
                                        slopes.data(), sums + t * kTile);
      }
    }

   private:
    const Points& sources_;
    TargetTiles<double> tiles_;
  };

  Kernel kernel_;
  std::shared_ptr<const Points> targets_;
  std::shared_ptr<const Points> sources_;
  Pairing pairing_;
};

}  // namespace

std::unique_ptr<KernelMatrix> dense_kernel_matrix(const Kernel& kernel, const Features& x,
                                                  const Runtime& runtime) {
  const auto points =
      std::make_shared<const Points>(make_points(kernel, x, choose_origin(kernel, x)));
  return std::make_unique<DenseMatrix>(kernel, points, points, runtime);
}

std::unique_ptr<KernelMatrix> dense_kernel_matrix(const Kernel& kernel, const Features& targets,
                                                  const Features& sources, const Runtime& runtime) {
  const Doubles origin = choose_origin(kernel, sources);
  return std::make_unique<DenseMatrix>(
      kernel, std::make_shared<const Points>(make_points(kernel, targets, origin)),
      std::make_shared<const Points>(make_points(kernel, sources, origin)), runtime);
}

std::unique_ptr<KernelMatrix> dense_kernel_matrix(const Kernel& kernel,
                                                  const std::shared_ptr<const Points>& targets,
                                                  const std::shared_ptr<const Points>& sources,
                                                  const Runtime& runtime) {
  return std::make_unique<DenseMatrix>(kernel, targets, sources, runtime);
}

}  // namespace sturdy
