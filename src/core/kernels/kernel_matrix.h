#ifndef STURDYSVM_CORE_KERNELS_KERNEL_MATRIX_H_
#define STURDYSVM_CORE_KERNELS_KERNEL_MATRIX_H_

#include <functional>
#include <memory>

#include "core/kernels/kernel.h"
#include "core/runtime.h"
#include "core/simd/loops.h"
#include "core/types.h"

namespace sturdy {

enum class Precision { kSingle, kDouble };

template <typename T>
constexpr Precision kPrecisionOf = sizeof(T) == 4 ? Precision::kSingle : Precision::kDouble;

// Reading a scattered value from memory takes as long as this many vectorised multiply-adds.
constexpr double kReadWork = 60;

// Where kernel values go: that of source s and target t is written to
// values[t / kTile * tile_stride + s * source_stride + t % kTile]. Whole tiles are written.
template <typename T>
struct BlockLayout {
  T* values;
  Index source_stride;
  Index tile_stride = simd::kTile;

  T* at(Index tile, Index source) const {
    return values + tile * tile_stride + source * source_stride;
  }

  // Gives a source the values of `column` at `rows`, which are padded to whole tiles.
  template <typename Stored>
  void gather_from(const Stored* column, const Indices& rows, Index source) const {
    for (Index first = 0; first < size_of(rows); first += simd::kTile) {
      T* const cells = at(first / simd::kTile, source);
      for (Index t = 0; t < simd::kTile; ++t) cells[t] = static_cast<T>(column[rows[first + t]]);
    }
  }
};

// Writes the values of `sources` for fixed targets, leaving out the tiles before `first_tile`.
using Filler =
    std::function<void(const Indices& sources, Index first_tile, BlockLayout<float> out)>;

// Some targets of a kernel matrix, arranged for the vector loops.
class PackedTargets {
 public:
  virtual ~PackedTargets() = default;

  // sums[t] += sum over s of coef[s] * K(target t, sources[s]). `sums` is padded to whole tiles.
  virtual void accumulate(const Indices& sources, const Doubles& coef, double* sums) const = 0;
};

// The kernel between targets and sources. In training both are the training rows; in prediction
// they are the new rows and the support vectors. Values are computed when they are asked for.
class KernelMatrix {
 public:
  explicit KernelMatrix(const Runtime& runtime) : runtime_(runtime) {}
  virtual ~KernelMatrix() = default;

  const Runtime& runtime() const { return runtime_; }
  Index size() const { return size_of(diagonal_); }
  // K(source, source).
  const Doubles& diagonal() const { return diagonal_; }
  // For each source, the typical error of its kernel values in single precision.
  const Doubles& rounding() const { return rounding_; }
  // The cost of one value, in multiply-adds.
  virtual double work() const = 0;

  virtual std::unique_ptr<PackedTargets> pack(const Indices& targets,
                                              Precision precision) const = 0;
  virtual void fill(const Indices& targets, const Indices& sources,
                    BlockLayout<float> out) const = 0;
  virtual void fill(const Indices& targets, const Indices& sources,
                    BlockLayout<double> out) const = 0;

  // For many calls of fill() with the same targets, which it may arrange once.
  virtual Filler filler(const Indices& targets) const;

  // The rest is for training, where targets and sources are the same rows.

  // Whether a solver gains by keeping values and reading them back.
  virtual bool repays_keeping() const { return work() >= 2 * kReadWork; }
  virtual std::unique_ptr<KernelMatrix> subset(const Indices& rows) const = 0;
  // K * coef, for one coefficient per row. Zeros cost nothing.
  virtual Doubles multiply(const Doubles& coef, Precision precision) const;

  // The typical error of K * coef in single precision.
  double single_precision_error(const Indices& sources, const Doubles& coef) const;

 protected:
  Doubles diagonal_;
  Doubles rounding_;

 private:
  const Runtime& runtime_;
};

// The kernel matrix of dense or sparse rows, in any mix. It keeps its own copy of the data.
std::unique_ptr<KernelMatrix> kernel_matrix(const Kernel& kernel, const Features& x,
                                            const Runtime& runtime);
std::unique_ptr<KernelMatrix> kernel_matrix(const Kernel& kernel, const Features& targets,
                                            const Features& sources, const Runtime& runtime);

// Refuses values of K(x, x) whose products would overflow.
void check_diagonal(const Doubles& diagonal);

Indices nonzero_positions(const Doubles& values);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_KERNELS_KERNEL_MATRIX_H_
