#include "core/linear/dense_basis.h"

#include <utility>

#include "core/parallel_sum.h"
#include "core/simd/loops.h"
#include "core/vectors.h"

namespace sturdy {
namespace {

using simd::kTile;

// Rows whose sums stay in cache while the columns pass.
constexpr Index kRange = 2048;
constexpr double kReadWork = 10;

class DenseBasis final : public Basis {
 public:
  // If `storage` is not empty, it holds the values.
  DenseBasis(Features x, Doubles storage, const Runtime& runtime)
      : Basis(x.columns, runtime), x_(std::move(x)), storage_(std::move(storage)) {
    if (!storage_.empty()) x_.values = storage_.data();
    squared_norms_.resize(x_.rows);
    parallel_ranges(runtime, x_.rows, kRange, total_work(), [&](Index first, Index end) {
      auto norms = view(squared_norms_).segment(first, end - first).array();
      for (Index k = 0; k < x_.columns; ++k) {
        norms += ((part(k, first, end) - x_.center[k]) * (1 / x_.scale[k])).square();
      }
    });
  }

  double work() const override { return kReadWork * static_cast<double>(x_.columns); }

  Doubles times(const double* w, double /*accuracy*/) const override {
    Doubles product(x_.rows);
    parallel_ranges(runtime(), x_.rows, kRange, total_work(), [&](Index first, Index end) {
      auto sums = view(product).segment(first, end - first).array();
      const auto term = [&](Index k) {
        return (part(k, first, end) - x_.center[k]) * (w[k] / x_.scale[k]);
      };
      Index k = 0;
      for (; k + 4 <= x_.columns; k += 4) sums += term(k) + term(k + 1) + term(k + 2) + term(k + 3);
      for (; k < x_.columns; ++k) sums += term(k);
    });
    return product;
  }

  Doubles transposed_times(const Doubles& coef, double /*accuracy*/) const override {
    constexpr Index kLongRange = 8 * kRange;
    const auto add = [&](Index from, Index to, double* sums) {
      for (Index first = from; first < to; first += kLongRange) {
        const Index end = std::min(first + kLongRange, to);
        const Column factors(coef.data() + first, end - first);
        for (Index k = 0; k < x_.columns; ++k) {
          sums[k] += ((part(k, first, end) - x_.center[k]) * factors).sum() / x_.scale[k];
        }
      }
    };
    return parallel_sum(runtime(), x_.rows, kRange, x_.columns, total_work(), add);
  }

  void fill(const Indices& rows, double* tiles, Index stride) const override {
    for (Index k = 0; k < x_.columns; ++k) {
      const double* const column = x_.column(k);
      const double center = x_.center[k];
      const double factor = 1 / x_.scale[k];
      for (Index first = 0; first < size_of(rows); first += kTile) {
        double* const cells = tiles + first / kTile * stride + k * kTile;
        const Index count = std::min(kTile, size_of(rows) - first);
        for (Index r = 0; r < count; ++r) cells[r] = (column[rows[first + r]] - center) * factor;
        std::fill(cells + count, cells + kTile, 0.0);
      }
    }
  }

  std::unique_ptr<Basis> subset(const Indices& rows) const override {
    Features picked = x_;
    picked.rows = size_of(rows);
    Doubles values;
    values.reserve(picked.cells());
    for (Index k = 0; k < x_.columns; ++k) {
      for (const Index row : rows) values.push_back(x_.column(k)[row]);
    }
    return std::make_unique<DenseBasis>(std::move(picked), std::move(values), runtime());
  }

 private:
  using Column = Eigen::Map<const Eigen::ArrayXd>;

  Column part(Index k, Index first, Index end) const { return {x_.column(k) + first, end - first}; }
  double total_work() const { return kReadWork * static_cast<double>(x_.cells()); }

  Features x_;
  Doubles storage_;
};

}  // namespace

std::unique_ptr<Basis> dense_basis(const Features& x, const Runtime& runtime) {
  return std::make_unique<DenseBasis>(x, Doubles(), runtime);
}

}  // namespace sturdy
