#ifndef STURDYSVM_CORE_SOLVERS_MOMENTUM_H_
#define STURDYSVM_CORE_SOLVERS_MOMENTUM_H_

#include "core/solvers/conjugate.h"

namespace sturdy {

// At a high cost the kernel of the free rows is nearly singular, and SMO's steps creep along its
// flat directions. This remembers where the last bursts of steps went, and jumps to the minimum of
// the dual over all mixes of those moves, much as conjugate gradients would. The effect of each
// move on the kernel sums is known already, so a jump costs less than a burst.
template <typename T>
class Momentum {
 public:
  // What BlockSmo holds about a block.
  struct State {
    const T* kernel;  // with rows `stride` apart
    Index stride;
    bool penalised;
    const std::vector<Piece>& rising;
    const std::vector<Piece>& falling;
    const Doubles& sums;  // at the start of the block
    T* change;            // in the sums since then
    Doubles& coef;
  };

  explicit Momentum(const State& state) : state_(state), size_(size_of(state.coef)) { mark(); }

  // Takes note of the steps since the last call, and jumps. The free rows' pieces are then stale.
  void jump();

 private:
  using Values = std::vector<T>;
  struct Move {
    Values coef;
    Values effect;  // kernel * coef
  };

  void mark();
  void remember_burst();
  void read_pieces();
  bool is_free(Index row) const { return low_[row] < high_[row]; }
  bool withdraw(Index row);
  bool best_mix(Move& mix) const;
  Index advance(const Move& move);
  void restore_total(double total);

  State state_;
  Index size_;
  std::vector<Move> moves_;
  Doubles last_coef_;
  Values last_change_;
  Doubles low_, high_;  // the piece that each coefficient must stay in
  Values slopes_, curvature_;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_MOMENTUM_H_
