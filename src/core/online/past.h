#ifndef STURDYSVM_CORE_ONLINE_PAST_H_
#define STURDYSVM_CORE_ONLINE_PAST_H_

#include "core/online/demands.h"

namespace sturdy::online {

// Some rows with what they ask of the functions.
struct Recollection {
  RowList x;
  Demands asked;
  Doubles left;  // the share of each that is not yet forgotten
};

// An even sample of the rows that are remembered, which carries them over to a new dictionary.
//
// The normal equations themselves cannot be carried over. Restating them takes the inverse of the
// old kernel matrix, which is all but singular, and turns a narrower kernel into rounding error.
class Past {
 public:
  explicit Past(Index capacity) : capacity_(capacity) {}

  // Offers the row with this `number` in the stream, whose demands are at position `i`.
  void offer(Index number, const double* row, const Demands& asked, Index i);
  void forget(double share);
  // Adds to the working responses of a regression.
  void shift(double amount);
  // Adds a function whose working response was `response` at every row.
  void add_output(double response) { responses_.emplace_back(numbers_.size(), response); }

  // The rows with a number below `end`.
  Recollection recall(Index end, const Columns& columns) const;

  void load(const Store& store, Index width, Index outputs);
  bool is_loaded() const { return !responses_.empty(); }
  void archive(const Archive& field);

 private:
  Index capacity_;
  // By slot. The rows whose numbers agree modulo the capacity compete for one.
  RowList x_;
  Doubles numbers_;
  Doubles left_;
  Doubles weights_;
  std::vector<Doubles> responses_;  // by function
};

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_PAST_H_
