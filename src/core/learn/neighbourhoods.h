#ifndef STURDYSVM_CORE_LEARN_NEIGHBOURHOODS_H_
#define STURDYSVM_CORE_LEARN_NEIGHBOURHOODS_H_

#include <random>

#include "core/kernels/mixture.h"

namespace sturdy {

// Splits the positions 0 to sites.size() - 1 into groups of about equal size, and at most `most`.
std::vector<Indices> random_groups(Index count, Index most, std::mt19937_64& random);

// The same with each group's sites near each other under the mixture, so that a group holds most
// of what predicts its members. Each call cuts in other places.
std::vector<Indices> neighbourhoods(const Mixture& mixture, const Positions& positions,
                                    const Indices& sites, Index most, std::mt19937_64& random);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_NEIGHBOURHOODS_H_
