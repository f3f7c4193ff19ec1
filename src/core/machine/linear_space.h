#ifndef STURDYSVM_CORE_MACHINE_LINEAR_SPACE_H_
#define STURDYSVM_CORE_MACHINE_LINEAR_SPACE_H_

#include "core/data/features.h"
#include "core/machine/space.h"
#include "core/runtime.h"

namespace sturdy {

// The space of the linear kernel, in the form that is quickest for the shape of `x`. It borrows
// the values of `x`.
std::unique_ptr<Space> linear_space(const Features& x, const Settings& settings,
                                    const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_MACHINE_LINEAR_SPACE_H_
