#include "core/twin/splits.h"

namespace sturdy::twin {

std::vector<Split> make_splits(const Response& response) {
  // A regression is one pair whose second class is empty.
  std::vector<Indices> members(std::max<Index>(response.classes, 2));
  for (Index i = 0; i < size_of(response.y); ++i) {
    members[response.classes > 0 ? static_cast<Index>(response.y[i]) : 0].push_back(i);
  }
  const auto add_class = [&](Split& split, Index label, double sign) {
    for (const Index i : members[label]) {
      const bool held = split.fold != kNoFold && response.folds[i] == split.fold;
      (held ? split.held_out : split.training)
          .add(i, response.classes > 0 ? sign : response.y[i], response.weights[i]);
    }
  };
  std::vector<Split> splits;
  for (Index fold = kNoFold; fold < response.fold_count(); ++fold) {
    Index pair = 0;
    for (Index first = 0; first < size_of(members); ++first) {
      for (Index second = first + 1; second < size_of(members); ++second) {
        Split split{fold, pair++, {}, {}};
        add_class(split, first, -1);
        add_class(split, second, 1);
        if (fold == kNoFold || (split.training.size() > 0 && split.held_out.size() > 0)) {
          splits.push_back(std::move(split));
        }
      }
    }
  }
  return splits;
}

}  // namespace sturdy::twin
