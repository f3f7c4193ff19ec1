#include "core/kernels/stored_matrix.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/simd/buffer.h"

namespace sturdy {
namespace {

using simd::kTile;

// Reading a scattered value from memory takes as long as this many vectorised multiply-adds.
constexpr double kReadWork = 60;
constexpr Index kTargetsPerTask = 1024;

template <typename Stored>
struct Table {
  const Stored* values;
  Index stride;
  std::shared_ptr<const Buffer<Stored>> owner;
};

// A view of some rows and columns of a table. A cache also has the matrix behind it, `exact`, for
// what must be done in double precision.
template <typename Stored>
class StoredMatrix final : public KernelMatrix {
 public:
  StoredMatrix(Table<Stored> table, Indices targets, Indices sources, Doubles diagonal,
               Doubles rounding, std::unique_ptr<KernelMatrix> exact, const Runtime& runtime)
      : KernelMatrix(runtime),
        table_(std::move(table)),
        targets_(std::move(targets)),
        sources_(std::move(sources)),
        exact_(std::move(exact)) {
    diagonal_.swap(diagonal);
    rounding_.swap(rounding);
  }

  double work() const override { return kReadWork; }

  std::unique_ptr<PackedTargets> pack(const Indices& targets, Precision precision) const override {
    if (exact_ && precision == Precision::kDouble) return exact_->pack(targets, precision);
    return std::make_unique<Targets>(*this, gather(targets_, targets));
  }

  void fill(const Indices& targets, const Indices& sources, BlockLayout<float> out) const override {
    copy(targets, sources, out);
  }
  void fill(const Indices& targets, const Indices& sources,
            BlockLayout<double> out) const override {
    if (exact_) return exact_->fill(targets, sources, out);
    copy(targets, sources, out);
  }

  std::unique_ptr<KernelMatrix> subset(const Indices& rows) const override {
    return std::make_unique<StoredMatrix>(table_, gather(targets_, rows), gather(sources_, rows),
                                          gather(diagonal_, rows), gather(rounding_, rows),
                                          exact_ ? exact_->subset(rows) : nullptr, runtime());
  }

 private:
  class Targets final : public PackedTargets {
   public:
    Targets(const StoredMatrix& matrix, Indices rows) : matrix_(matrix), rows_(std::move(rows)) {}

    void accumulate(const Indices& sources, const Doubles& coef, double* sums) const override {
      const Index count = size_of(rows_);
      const Index tasks = (count + kTargetsPerTask - 1) / kTargetsPerTask;
      const double work = kReadWork * static_cast<double>(count * size_of(sources));
      matrix_.runtime().parallel_for(tasks, work, [&](Index task) {
        const Index end = (task + 1) * count / tasks;
        for (Index s = 0; s < size_of(sources); ++s) {
          const Stored* column = matrix_.column(sources[s]);
          const double weight = coef[s];
          for (Index t = task * count / tasks; t < end; ++t) sums[t] += weight * column[rows_[t]];
        }
      });
    }

   private:
    const StoredMatrix& matrix_;
    Indices rows_;
  };

  const Stored* column(Index source) const {
    return table_.values + sources_[source] * table_.stride;
  }

  template <typename T>
  void copy(const Indices& targets, const Indices& sources, BlockLayout<T> out) const {
    Indices rows = gather(targets_, targets);
    rows.resize(simd::padded(size_of(rows)), 0);
    const double work = kReadWork * static_cast<double>(rows.size() * sources.size());
    runtime().parallel_for(size_of(sources), work, [&](Index s) {
      const Stored* values = column(sources[s]);
      for (Index tile = 0; tile * kTile < size_of(rows); ++tile) {
        T* cells = out.at(tile, s);
        for (Index t = 0; t < kTile; ++t) cells[t] = static_cast<T>(values[rows[tile * kTile + t]]);
      }
    });
  }

  Table<Stored> table_;
  Indices targets_;
  Indices sources_;
  std::unique_ptr<KernelMatrix> exact_;
};

}  // namespace

std::unique_ptr<KernelMatrix> precomputed_kernel_matrix(const Features& values,
                                                        const Runtime& runtime) {
  Doubles diagonal(values.columns);
  Doubles rounding(values.columns);
  for (Index i = 0; values.rows == values.columns && i < values.rows; ++i) {
    diagonal[i] = values.column(i)[i];
    rounding[i] = std::abs(diagonal[i]) * std::numeric_limits<float>::epsilon() / 4;
  }
  return std::make_unique<StoredMatrix<double>>(
      Table<double>{values.values, values.rows, nullptr}, sequence(values.rows),
      sequence(values.columns), std::move(diagonal), std::move(rounding), nullptr, runtime);
}

std::unique_ptr<KernelMatrix> cache_if_worthwhile(std::unique_ptr<KernelMatrix> matrix,
                                                  double megabytes) {
  const Index stride = simd::padded(matrix->size());
  const double bytes = static_cast<double>(stride * matrix->size()) * sizeof(float);
  if (matrix->work() < 2 * kReadWork || bytes > megabytes * 1e6) return matrix;
  const KernelMatrix& source = *matrix;
  const Indices rows = sequence(source.size());
  const auto values = std::make_shared<const Buffer<float>>(stride * source.size());
  source.fill(rows, rows, BlockLayout<float>{values->data(), stride});
  return std::make_unique<StoredMatrix<float>>(Table<float>{values->data(), stride, values}, rows,
                                               rows, source.diagonal(), source.rounding(),
                                               std::move(matrix), source.runtime());
}

}  // namespace sturdy
