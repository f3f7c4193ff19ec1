#include "core/kernels/cached_matrix.h"

#include <algorithm>
#include <utility>

#include "core/simd/buffer.h"

namespace sturdy {
namespace {

using simd::kTile;

// Reading one value of a whole column takes as long as this many vectorised multiply-adds.
constexpr double kStreamWork = 16;

// The columns of a symmetric kernel matrix that have been computed, first come first kept.
class ColumnStore {
 public:
  ColumnStore(const KernelMatrix& matrix, double megabytes)
      : matrix_(matrix),
        stride_(simd::padded(matrix.size())),
        capacity_(static_cast<Index>(
            std::min(megabytes * 1e6 / sizeof(float) / static_cast<double>(stride_),
                     static_cast<double>(matrix.size())))),
        slots_(matrix.size(), -1) {}

  // Null for a column that is not kept.
  const float* column(Index source) const {
    return slots_[source] < 0 ? nullptr : &values_[slots_[source] * stride_];
  }

  bool has_all() const { return used_ == matrix_.size(); }

  // Symmetry gives all columns for the price of half, and a solver that asks for a quarter at once
  // goes on to ask for more than that.
  bool calls_for_all(Index columns) const {
    return capacity_ == matrix_.size() && 4 * columns >= capacity_ && 2 * used_ < capacity_;
  }

  // Computes the columns that are missing, while there is room. `sources` must not repeat.
  void keep(const Indices& sources) {
    Indices missing;
    for (const Index source : sources) {
      if (slots_[source] < 0 && used_ + size_of(missing) < capacity_) missing.push_back(source);
    }
    if (missing.empty() || !prepare()) return;
    if (calls_for_all(size_of(missing))) {
      keep_all();
    } else {
      filler_(missing, 0, {&values_[used_ * stride_], stride_});
      for (const Index source : missing) slots_[source] = used_++;
    }
    if (used_ == capacity_) filler_ = nullptr;
  }

 private:
  // The system supplies the pages only as they are written. If it refuses, nothing is kept.
  bool prepare() {
    if (filler_) return true;
    try {
      values_.reserve(capacity_ * stride_);
    } catch (const std::bad_alloc&) {
      capacity_ = 0;
      return false;
    }
    prefer_huge_pages(values_.data(), capacity_ * stride_);
    filler_ = matrix_.filler(sequence(matrix_.size()));
    return true;
  }

  // Strips of columns are computed from the diagonal down, and mirrored.
  void keep_all() {
    constexpr Index kStrip = 2 * kTile;
    const Index size = matrix_.size();
    const double work = matrix_.work() * static_cast<double>(size * size) / 2;
    matrix_.runtime().parallel_for((size + kStrip - 1) / kStrip, work, [&](Index strip) {
      const Index first = strip * kStrip;
      Indices sources = sequence(std::min(kStrip, size - first));
      for (Index& source : sources) source += first;
      filler_(sources, first / kTile, {&values_[first * stride_], stride_});
      for (Index row = first + kStrip; row < size; ++row) {
        float* const mirrored = &values_[row * stride_ + first];
        const float* const computed = &values_[first * stride_ + row];
        for (Index s = 0; s < kStrip; ++s) mirrored[s] = computed[s * stride_];
      }
    });
    slots_ = sequence(size);
    used_ = size;
  }

  const KernelMatrix& matrix_;
  Index stride_;
  Index capacity_;
  Index used_ = 0;
  Indices slots_;
  Buffer<float> values_;
  Filler filler_;
};

// Whatever is not kept, or must be in double precision, is left to the matrix behind the cache.
class CachedMatrix final : public KernelMatrix {
 public:
  CachedMatrix(std::unique_ptr<KernelMatrix> matrix, double megabytes)
      : KernelMatrix(matrix->runtime()),
        matrix_(std::move(matrix)),
        megabytes_(megabytes),
        store_(*matrix_, megabytes) {
    diagonal_ = matrix_->diagonal();
    rounding_ = matrix_->rounding();
  }

  double work() const override { return std::min(matrix_->work(), kReadWork); }

  std::unique_ptr<PackedTargets> pack(const Indices& targets, Precision precision) const override {
    const bool few = matrix_->work() * static_cast<double>(targets.size()) <
                     kStreamWork * static_cast<double>(size());
    if (few || !serves_parts() || precision == Precision::kDouble)
      return matrix_->pack(targets, precision);
    return std::make_unique<Targets>(*this, targets);
  }

  void fill(const Indices& targets, const Indices& sources, BlockLayout<float> out) const override {
    if (2 * size_of(targets) >= size() || store_.calls_for_all(size_of(sources))) {
      store_.keep(sources);
    }
    if (!serves_parts()) return matrix_->fill(targets, sources, out);
    Indices missing;
    Indices places(sources.size());
    for (Index s = 0; s < size_of(sources); ++s) {
      places[s] = size_of(missing);
      if (store_.column(sources[s]) == nullptr) missing.push_back(sources[s]);
    }
    if (missing.size() == sources.size()) return matrix_->fill(targets, sources, out);
    const Index length = simd::padded(size_of(targets));
    const Buffer<float> computed(size_of(missing) * length);
    if (!missing.empty())
      matrix_->fill(targets, missing, BlockLayout<float>{computed.data(), length});

    Indices rows = targets;
    rows.resize(length, 0);
    const Indices in_order = sequence(length);
    const double reading = kReadWork * static_cast<double>(length * size_of(sources));
    runtime().parallel_for(size_of(sources), reading, [&](Index s) {
      const float* const kept = store_.column(sources[s]);
      if (kept == nullptr) return out.gather_from(&computed[places[s] * length], in_order, s);
      // Where the targets touch most cache lines of a column, these come fastest in order.
      constexpr Index kLine = 16;
      if (kLine * length > 2 * size()) {
        for (Index row = 0; row < size(); row += kLine) __builtin_prefetch(kept + row);
      }
      out.gather_from(kept, rows, s);
    });
  }
  void fill(const Indices& targets, const Indices& sources,
            BlockLayout<double> out) const override {
    matrix_->fill(targets, sources, out);
  }

  // Subsets may be solved side by side, so each gets the memory for its share of the values.
  std::unique_ptr<KernelMatrix> subset(const Indices& rows) const override {
    const double share = static_cast<double>(simd::padded(size_of(rows)) * size_of(rows)) /
                         static_cast<double>(simd::padded(size()) * size());
    return std::make_unique<CachedMatrix>(matrix_->subset(rows), megabytes_ * share);
  }

  Doubles multiply(const Doubles& coef, Precision precision) const override {
    if (precision == Precision::kDouble) return matrix_->multiply(coef, precision);
    const Indices support = nonzero_positions(coef);
    Doubles sums(simd::padded(size()));
    const Indices left = add_kept(support, gather(coef, support), sums);
    sums.resize(size());
    if (left.empty()) return sums;
    Doubles rest(size());
    for (const Index s : left) rest[support[s]] = coef[support[s]];
    rest = matrix_->multiply(rest, precision);
    for (Index i = 0; i < size(); ++i) sums[i] += rest[i];
    return sums;
  }

 private:
  class Targets final : public PackedTargets {
   public:
    Targets(const CachedMatrix& cache, Indices rows) : cache_(cache), rows_(std::move(rows)) {}

    void accumulate(const Indices& sources, const Doubles& coef, double* sums) const override {
      Doubles all(simd::padded(cache_.size()));
      const Indices left = cache_.add_kept(sources, coef, all);
      for (Index t = 0; t < size_of(rows_); ++t) sums[t] += all[rows_[t]];
      if (left.empty()) return;
      if (!packed_) packed_ = cache_.matrix_->pack(rows_, Precision::kSingle);
      packed_->accumulate(gather(sources, left), gather(coef, left), sums);
    }

   private:
    const CachedMatrix& cache_;
    Indices rows_;
    mutable std::unique_ptr<PackedTargets> packed_;
  };

  // A dual solver uses a column only a few times, and in part. Measured: that repays fresh memory
  // from about 300 features, whereas Newton's products read every column at each step.
  bool serves_parts() const { return store_.has_all() || matrix_->work() >= 5 * kReadWork; }

  // Adds each column that can be kept, times its coefficient, to the sums of all rows. Returns the
  // positions of the other sources.
  Indices add_kept(const Indices& sources, const Doubles& coef, Doubles& sums) const {
    store_.keep(sources);
    Indices left;
    std::vector<const float*> columns;
    std::vector<float> weights;
    for (Index s = 0; s < size_of(sources); ++s) {
      if (const float* const column = store_.column(sources[s])) {
        columns.push_back(column);
        weights.push_back(static_cast<float>(coef[s]));
      } else {
        left.push_back(s);
      }
    }
    // Long runs read fastest, and each row's sum is the same however the rows are split.
    const Index tiles = simd::tiles_for(size());
    const Index tasks = std::clamp<Index>(tiles / 8, 1, runtime().threads());
    const double reading = kStreamWork * static_cast<double>(size() * size_of(columns));
    runtime().parallel_for(tasks, reading, [&](Index task) {
      simd::loops<float>().add_columns(columns.data(), weights.data(), size_of(columns),
                                       task * tiles / tasks * kTile,
                                       (task + 1) * tiles / tasks * kTile, sums.data());
    });
    return left;
  }

  std::unique_ptr<KernelMatrix> matrix_;
  double megabytes_;
  mutable ColumnStore store_;
};

}  // namespace

std::unique_ptr<KernelMatrix> cache_if_worthwhile(std::unique_ptr<KernelMatrix> matrix,
                                                  double megabytes) {
  // Under this share of the columns, the time saved does not repay the memory.
  constexpr double kLeastShare = 0.125;
  const auto rows = static_cast<double>(matrix->size());
  if (!matrix->repays_keeping() || megabytes * 1e6 < kLeastShare * rows * rows * sizeof(float)) {
    return matrix;
  }
  return std::make_unique<CachedMatrix>(std::move(matrix), megabytes);
}

}  // namespace sturdy
