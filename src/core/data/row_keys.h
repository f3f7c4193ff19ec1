#ifndef STURDYSVM_CORE_DATA_ROW_KEYS_H_
#define STURDYSVM_CORE_DATA_ROW_KEYS_H_

#include "core/data/features.h"

namespace sturdy {

// A fixed random projection of each scaled row. Equal rows get equal keys and others almost never
// do, so sorting by key gives an order that does not depend on the order of the data.
Doubles row_keys(const Features& x);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_DATA_ROW_KEYS_H_
