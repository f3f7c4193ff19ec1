#ifndef STURDYSVM_CORE_NOISE_FORETOLD_H_
#define STURDYSVM_CORE_NOISE_FORETOLD_H_

#include "core/data/features.h"
#include "core/runtime.h"

namespace sturdy {

// Errors strike rows at random. Where the doubted rows fill a range of one predictor, or one level,
// they are a real effect that the fit has yet to learn.
class Foreteller {
 public:
  // `rows` of `x` are the ones that will be judged. A linear fit can follow a level, but it cannot
  // follow a range without harm to the other rows, so it takes `levels_only`.
  Foreteller(const Features& x, Indices rows, bool levels_only, const Runtime& runtime)
      : x_(x), rows_(std::move(rows)), levels_only_(levels_only), runtime_(runtime) {}

  // Restores the trust of such rows. A real effect moves its rows one way, so each side of the
  // residuals is searched by itself. Weights are frequencies.
  void restore(const Doubles& residuals, const Doubles& weights, Doubles& trust);

  bool levels_only() const { return levels_only_; }

 private:
  // The rows in the order of a column. One entry, kZeros, stands for all that hold a zero.
  struct Column {
    static constexpr int kZeros = -1;
    std::vector<int> order;
    std::vector<bool> ends_tie;
  };
  void sort_columns();
  void restore_side(const std::vector<bool>& is_doubted, const Doubles& weights, Doubles& trust);
  void restore_run(const Column& column, Index first, Index end, Doubles& trust) const;

  const Features& x_;
  Indices rows_;
  bool levels_only_;
  const Runtime& runtime_;
  std::vector<Column> columns_;
  std::vector<bool> wild_;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_NOISE_FORETOLD_H_
