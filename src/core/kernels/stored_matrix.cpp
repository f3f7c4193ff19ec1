#include "core/kernels/stored_matrix.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sturdy {
namespace {

constexpr Index kTargetsPerTask = 1024;

struct Table {
  const double* values;
  Index stride;
};

// A view of some rows and columns of a table.
class StoredMatrix final : public KernelMatrix {
 public:
  StoredMatrix(Table table, Indices targets, Indices sources, Doubles diagonal, Doubles rounding,
               const Runtime& runtime)
      : KernelMatrix(runtime),
        table_(table),
        targets_(std::move(targets)),
        sources_(std::move(sources)) {
    diagonal_.swap(diagonal);
    rounding_.swap(rounding);
  }

  double work() const override { return kReadWork; }

  std::unique_ptr<PackedTargets> pack(const Indices& targets,
                                      Precision /*precision*/) const override {
    return std::make_unique<Targets>(*this, gather(targets_, targets));
  }

  void fill(const Indices& targets, const Indices& sources, BlockLayout<float> out) const override {
    copy(targets, sources, out);
  }
  void fill(const Indices& targets, const Indices& sources,
            BlockLayout<double> out) const override {
    copy(targets, sources, out);
  }

  std::unique_ptr<KernelMatrix> subset(const Indices& rows) const override {
    return std::make_unique<StoredMatrix>(table_, gather(targets_, rows), gather(sources_, rows),
                                          gather(diagonal_, rows), gather(rounding_, rows),
                                          runtime());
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
          const double* column = matrix_.column(sources[s]);
          const double weight = coef[s];
          for (Index t = task * count / tasks; t < end; ++t) sums[t] += weight * column[rows_[t]];
        }
      });
    }

   private:
    const StoredMatrix& matrix_;
    Indices rows_;
  };

  const double* column(Index source) const {
    return table_.values + sources_[source] * table_.stride;
  }

  template <typename T>
  void copy(const Indices& targets, const Indices& sources, BlockLayout<T> out) const {
    Indices rows = gather(targets_, targets);
    rows.resize(simd::padded(size_of(rows)), 0);
    const double work = kReadWork * static_cast<double>(rows.size() * sources.size());
    runtime().parallel_for(size_of(sources), work,
                           [&](Index s) { out.gather_from(column(sources[s]), rows, s); });
  }

  Table table_;
  Indices targets_;
  Indices sources_;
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
  return std::make_unique<StoredMatrix>(Table{values.values, values.rows}, sequence(values.rows),
                                        sequence(values.columns), std::move(diagonal),
                                        std::move(rounding), runtime);
}

}  // namespace sturdy
