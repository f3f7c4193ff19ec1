#ifndef STURDYSVM_CORE_LINEAR_LINE_SEARCH_H_
#define STURDYSVM_CORE_LINEAR_LINE_SEARCH_H_

#include <functional>

#include "core/linear/smoothed_loss.h"

namespace sturdy {

// A length near a minimum of `line`, which falls at `start`, or 0 if no lower point was found. It
// is the last length that `line` was called with.
double line_search(const LinePoint& start, const std::function<LinePoint(double)>& line);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LINEAR_LINE_SEARCH_H_
