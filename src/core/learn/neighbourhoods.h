#ifndef STURDYSVM_CORE_LEARN_NEIGHBOURHOODS_H_
#define STURDYSVM_CORE_LEARN_NEIGHBOURHOODS_H_

#include <random>

#include "core/kernels/mixture.h"

namespace sturdy {

// Splits the positions in `sites` into `groups` of about equal size, and returns `count` of those,
// drawn at random. A group's sites are near each other under the mixture, so it holds most of what
// predicts its members. Each call cuts in other places.
std::vector<Indices> neighbourhoods(const Mixture& mixture, const Positions& positions,
                                    const Indices& sites, Index groups, Index count,
                                    std::mt19937_64& random);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_NEIGHBOURHOODS_H_
