#ifndef STURDYSVM_CORE_LOSSES_TRAITS_H_
#define STURDYSVM_CORE_LOSSES_TRAITS_H_

#include "core/losses/loss.h"

// Properties read off a loss's own curve, so that a new loss need not declare them.
namespace sturdy {

bool is_bounded(const Loss& loss);

// Whether the slope is continuous.
bool is_smooth(const Loss& loss);

inline bool has_insensitive_zone(const Loss& loss) {
  return loss.base().above.edge > 0 || loss.base().below.edge > 0;
}

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LOSSES_TRAITS_H_
