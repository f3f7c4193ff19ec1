#include <utility>

#include "core/kernels/dense_matrix.h"
#include "core/kernels/mixture.h"
#include "core/simd/buffer.h"

namespace sturdy {
namespace {

using simd::kTile;

struct Term {
  double share;
  std::unique_ptr<KernelMatrix> matrix;
};

Doubles times_share(Doubles coef, double share) {
  for (double& value : coef) value *= share;
  return coef;
}

class SumMatrix final : public KernelMatrix {
 public:
  SumMatrix(std::vector<Term> terms, const Runtime& runtime)
      : KernelMatrix(runtime), terms_(std::move(terms)) {
    diagonal_.resize(terms_[0].matrix->size());
    rounding_.resize(size());
    for (const Term& term : terms_) {
      for (Index i = 0; i < size(); ++i) {
        diagonal_[i] += term.share * term.matrix->diagonal()[i];
        rounding_[i] += term.share * term.matrix->rounding()[i];
      }
    }
  }

  double work() const override {
    double total = 0;
    for (const Term& term : terms_) total += term.matrix->work();
    return total;
  }

  std::unique_ptr<PackedTargets> pack(const Indices& targets, Precision precision) const override {
    auto packed = std::make_unique<Targets>();
    for (const Term& term : terms_) {
      packed->terms.emplace_back(term.share, term.matrix->pack(targets, precision));
    }
    return packed;
  }

  void fill(const Indices& targets, const Indices& sources, BlockLayout<float> out) const override {
    add_up(targets, sources, out);
  }
  void fill(const Indices& targets, const Indices& sources,
            BlockLayout<double> out) const override {
    add_up(targets, sources, out);
  }

  std::unique_ptr<KernelMatrix> subset(const Indices& rows) const override {
    std::vector<Term> terms;
    terms.reserve(terms_.size());
    for (const Term& term : terms_) terms.push_back({term.share, term.matrix->subset(rows)});
    return std::make_unique<SumMatrix>(std::move(terms), runtime());
  }

  Doubles multiply(const Doubles& coef, Precision precision) const override {
    Doubles total(size());
    for (const Term& term : terms_) {
      const Doubles product = term.matrix->multiply(coef, precision);
      for (Index i = 0; i < size(); ++i) total[i] += term.share * product[i];
    }
    return total;
  }

 private:
  struct Targets final : PackedTargets {
    void accumulate(const Indices& sources, const Doubles& coef, double* sums) const override {
      for (const auto& [share, packed] : terms) {
        packed->accumulate(sources, times_share(coef, share), sums);
      }
    }
    std::vector<std::pair<double, std::unique_ptr<PackedTargets>>> terms;
  };

  // A patch at a time, so that each term's values are added while they are in cache.
  template <typename T>
  void add_up(const Indices& targets, const Indices& sources, BlockLayout<T> out) const {
    constexpr Index kPatch = 4 * kTile;
    const auto patch_of = [](const Indices& all, Index first) {
      return Indices(all.begin() + first, all.begin() + std::min(first + kPatch, size_of(all)));
    };
    const Index down = (size_of(targets) + kPatch - 1) / kPatch;
    const Index across = (size_of(sources) + kPatch - 1) / kPatch;
    const double total = work() * static_cast<double>(targets.size() * sources.size());
    runtime().parallel_for(down * across, total, [&](Index patch) {
      const Index first_row = patch / across * kPatch;
      const Index first_source = patch % across * kPatch;
      const Indices rows = patch_of(targets, first_row);
      const Indices columns = patch_of(sources, first_source);
      const Index cells = simd::padded(size_of(rows)) * size_of(columns);
      const Buffer<T> values(cells);
      const BlockLayout<T> own{values.data(), kTile, size_of(columns) * kTile};
      for (const Term& term : terms_) {
        term.matrix->fill(rows, columns, own);
        for (Index t = 0; t < simd::tiles_for(size_of(rows)); ++t) {
          for (Index s = 0; s < size_of(columns); ++s) {
            T* const sums = out.at(first_row / kTile + t, first_source + s);
            if (&term == terms_.data()) std::fill_n(sums, kTile, T{0});
            add_tile_row(static_cast<T>(term.share), own.at(t, s), sums);
          }
        }
      }
    });
  }

  template <typename T>
  static void add_tile_row(T share, const T* __restrict values, T* __restrict sums) {
    for (Index r = 0; r < kTile; ++r) sums[r] += share * values[r];
  }

  std::vector<Term> terms_;
};

// Columns whose map is level are left out.
std::shared_ptr<const Points> mapped_points(const Knots& knots, const MixturePart& part,
                                            const Positions& positions, Index rows) {
  Indices used;
  for (Index j = 0; j < knots.width(); ++j) {
    if (part.values[knots.starts[j + 1] - 1] > part.values[knots.starts[j]]) used.push_back(j);
  }
  Points points{size_of(used), Doubles(rows * used.size()), Doubles(rows)};
  for (Index i = 0; i < rows; ++i) {
    for (Index k = 0; k < points.features; ++k) {
      const double value = part.map(knots, used[k], positions.row(i)[used[k]]);
      points.values[i * points.features + k] = value;
      points.squared_norms[i] += value * value;
    }
  }
  return std::make_shared<const Points>(std::move(points));
}

}  // namespace

std::unique_ptr<KernelMatrix> mixture_matrix(const Mixture& mixture, const Features& targets,
                                             const Features& sources, const Runtime& runtime) {
  const bool square = &targets == &sources;
  const Knots& knots = mixture.knots;
  const Positions from = positions_of(knots, sources, sequence(sources.rows), runtime);
  const Positions to = positions_of(knots, targets, sequence(square ? 0 : targets.rows), runtime);
  std::vector<Term> terms;
  for (const MixturePart& part : mixture.parts) {
    if (part.kind == MixturePart::kAllColumns) {
      terms.push_back({part.share, square
                                       ? kernel_matrix(part.kernel(), sources, runtime)
                                       : kernel_matrix(part.kernel(), targets, sources, runtime)});
      continue;
    }
    const auto points = mapped_points(knots, part, from, sources.rows);
    const auto others = square ? points : mapped_points(knots, part, to, targets.rows);
    terms.push_back({part.share, dense_kernel_matrix(part.kernel(), others, points, runtime)});
  }
  return std::make_unique<SumMatrix>(std::move(terms), runtime);
}

}  // namespace sturdy
