#ifndef STURDYSVM_CORE_NOISE_SECOND_MODE_H_
#define STURDYSVM_CORE_NOISE_SECOND_MODE_H_

#include "core/noise/tail.h"

namespace sturdy {

// A response with two modes leaves a valley too, where the fit expects one mode and a row has the
// other. But errors strike at every fitted value, and such rows are missing where the fit expects
// their mode. If the distrusted points of a side are so, those with an ordinary y are trusted
// again. `order` sorts the rows by fitted value.
void keep_second_mode(const std::vector<TailPoint>& side, const Doubles& y, const Indices& order,
                      const Doubles& weights, Doubles& trust);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_NOISE_SECOND_MODE_H_
