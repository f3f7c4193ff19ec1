#ifndef STURDYSVM_CORE_START_TAIL_MODEL_H_
#define STURDYSVM_CORE_START_TAIL_MODEL_H_

#include "core/solvers/cholesky.h"
#include "core/types.h"

namespace sturdy {

// Labelled rows on standardised columns, the first of which is constant.
struct LabelledRows {
  Index columns = 0;
  Doubles x;  // by columns
  Doubles y;  // -1 or 1
  Doubles weights;

  Index size() const { return size_of(y); }
  Doubles times(const Doubles& slopes) const;
  // X' diag(weights) values.
  Doubles transposed_times(const Doubles& values) const;
};

// A logistic model of the labels in a linear score, except that past a cut at either end of the
// score they are all the opposite of what it says. A convex fit cannot see such a tail, since its
// pull cancels the signal. This model gains from it, since its sharp edge shows the direction.
class TailModel {
 public:
  struct Fit {
    Doubles parameters;  // the slopes, then the lower and the upper cut
    double loss = 0;     // the penalised negative log-likelihood
  };
  // A cut that no score reaches.
  static constexpr double kNoCut = 1e3;

  explicit TailModel(const LabelledRows& rows);

  // The slopes of a ridge regression of `values`.
  Doubles regress(const Doubles& values) const;
  // Takes quasi-Newton steps from `start`.
  Fit improve(Doubles start, int steps) const;
  // The probability that a row owes its label to a tail.
  static double reversal(const Doubles& parameters, double score, double label);

 private:
  double evaluate(const Doubles& parameters, Doubles& gradient) const;
  Doubles precondition(const Doubles& gradient) const;

  const LabelledRows& rows_;
  double total_weight_;
  Cholesky gram_;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_START_TAIL_MODEL_H_
