#ifndef STURDYSVM_CORE_TWIN_SPLITS_H_
#define STURDYSVM_CORE_TWIN_SPLITS_H_

#include "core/twin/model.h"

namespace sturdy::twin {

// With classes, y holds 0, 1, ... and each pair of classes gets its own planes.
struct Response {
  Doubles y;
  Doubles weights;
  Index classes = 0;
  Indices folds;  // 0, 1, ... for each row; empty without cross-validation

  Index fold_count() const {
    return folds.empty() ? 0 : 1 + *std::max_element(folds.begin(), folds.end());
  }
};

constexpr Index kNoFold = -1;

// The rows of one pair of classes, or of a regression, divided by one fold.
struct Split {
  Index fold;
  Index pair;
  Cases training;
  Cases held_out;
};

// Those of the fit itself, which hold nothing out, come first.
std::vector<Split> make_splits(const Response& response);

}  // namespace sturdy::twin

#endif  // STURDYSVM_CORE_TWIN_SPLITS_H_
