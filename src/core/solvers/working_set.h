#ifndef STURDYSVM_CORE_SOLVERS_WORKING_SET_H_
#define STURDYSVM_CORE_SOLVERS_WORKING_SET_H_

#include "core/solvers/active_set.h"

namespace sturdy {

// At most `size` positions of the active set: those of `kept`, then the rows that can rise most
// cheaply and those that gain most by falling.
Indices choose_working_set(const ActiveSet& active, const SlopeRange& range, Indices kept,
                           Index size);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SOLVERS_WORKING_SET_H_
