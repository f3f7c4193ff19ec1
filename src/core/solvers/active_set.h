#ifndef STURDYSVM_CORE_SOLVERS_ACTIVE_SET_H_
#define STURDYSVM_CORE_SOLVERS_ACTIVE_SET_H_

#include "core/kernels/kernel_matrix.h"
#include "core/solvers/conjugate.h"

namespace sturdy {

// The rows that the dual solver still watches, with their kernel sums kept current. The other rows
// sleep: their sums catch up, in one go, when they wake.
class ActiveSet {
 public:
  // Every row is awake at first. `solution` is kept current for the coefficients, and for the sums
  // after each wake().
  ActiveSet(const KernelMatrix& kernel, const Piecewise& loss, const Problem& problem,
            Solution& solution, Precision precision);

  Index size() const { return size_of(rows_); }
  bool is_complete() const { return sleepers_.empty(); }
  Index row(Index position) const { return rows_[position]; }
  double sum(Index position) const { return sums_[position]; }
  // The dual's slope as the coefficient at a position rises or falls.
  double rise(Index position) const { return sums_[position] + rise_[position]; }
  double fall(Index position) const { return sums_[position] + fall_[position]; }
  // Inside a piece, rather than at a bound or between two pieces.
  bool is_free(Index position) const { return rise_[position] == fall_[position]; }
  SlopeRange range() const;

  // Sets the coefficients at some positions, and returns the single-precision error this added.
  double move(const Indices& positions, const Doubles& coef);
  // Puts to sleep the rows that would neither rise nor fall for any slope in `range`, if they are
  // enough to repay packing the rest. `positions` are renumbered, and those asleep are removed.
  void shrink(const SlopeRange& range, Indices& positions);
  // Wakes every row. `positions` become row numbers, which are their new positions.
  void wake(Indices& positions);
  // Kernel values spent on the rows awake since the last wake(), over what waking would cost.
  double work_over_waking() const;

 private:
  struct Sleepers {
    Indices rows;
    Indices awake;  // the rows that could still move, and their coefficients at that time
    Doubles coef;
  };

  void activate_all();
  void refresh(Index position);

  const KernelMatrix& kernel_;
  const Piecewise& loss_;
  const Problem& problem_;
  Solution& solution_;
  Precision precision_;
  Indices rows_;
  Doubles sums_, rise_, fall_;
  std::unique_ptr<PackedTargets> packed_;
  std::vector<Sleepers> sleepers_;
  double work_ = 0;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_ACTIVE_SET_H_
