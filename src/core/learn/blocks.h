#ifndef STURDYSVM_CORE_LEARN_BLOCKS_H_
#define STURDYSVM_CORE_LEARN_BLOCKS_H_

#include <random>

#include "core/learn/observations.h"

namespace sturdy {

// Some sites of one machine, which are fitted together.
struct Job {
  Observations* machine;
  Indices group;
};

// Cuts machines into jobs, and runs those side by side.
class Blocks {
 public:
  // The mixture may change between calls.
  Blocks(const SiteTable& table, const Mixture& mixture, const Runtime& runtime)
      : table_(table), mixture_(mixture), runtime_(runtime) {}

  // Neighbourhoods of at most `size` sites: enough to cover about `wanted` sites, or all there are.
  std::vector<Job> cut(Observations& machine, Index size,
                       Index wanted = std::numeric_limits<Index>::max());
  // So many sites from all over a machine that has more.
  Indices scatter(const Observations& machine, Index size);
  // Calls body(position of the job, a block that has its kernel).
  void run(const std::vector<Job>& jobs, const std::function<void(Index, Block&)>& body);

 private:
  const SiteTable& table_;
  const Mixture& mixture_;
  const Runtime& runtime_;
  std::mt19937_64 random_{3};
  // A block's matrices are costly to allocate, so those not in use are kept.
  std::vector<std::unique_ptr<Block>> idle_;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_BLOCKS_H_
