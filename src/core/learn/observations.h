#ifndef STURDYSVM_CORE_LEARN_OBSERVATIONS_H_
#define STURDYSVM_CORE_LEARN_OBSERVATIONS_H_

#include "core/learn/block.h"
#include "core/learn/sites.h"

namespace sturdy {

// One row as a weighted square loss sees it.
struct Observation {
  Index row;
  double y;  // -1 or 1 in classification
  double target = 0;
  double precision = 0;
  Belief held_out{0, 0};
  Belief fitted{0, 0};
};

// The rows of one machine, grouped by site. A group of them is a list of positions in sites().
class Observations {
 public:
  Observations(const Sites& sites, const Indices& rows, const Doubles& y);
  // A copy of a group, which can be fitted while other groups with the same rows are.
  Observations(const Observations& whole, const Indices& group);

  const Indices& sites() const { return sites_; }
  std::vector<Observation>& all() { return all_; }
  const std::vector<Observation>& all() const { return all_; }

  template <typename Visit>
  void for_each(const Indices& group, const Visit& visit) {
    for (const Index at : group) {
      for (Index i = starts_[at]; i < starts_[at + 1]; ++i) visit(all_[i]);
    }
  }

  // Fits the group on a block that has its kernel, and updates the rows' beliefs.
  void fit(const Indices& group, Block& block);

 private:
  const Sites& table_;
  Indices sites_;
  Indices starts_;
  std::vector<Observation> all_;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_OBSERVATIONS_H_
