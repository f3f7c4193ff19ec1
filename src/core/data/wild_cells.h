#ifndef STURDYSVM_CORE_DATA_WILD_CELLS_H_
#define STURDYSVM_CORE_DATA_WILD_CELLS_H_

#include "core/data/statistics.h"

namespace sturdy {

// The mean and sd of a column without its wild cells. They are the plain ones if it has none.
Moments moments_without_wild_cells(const Sample& sample);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_DATA_WILD_CELLS_H_
