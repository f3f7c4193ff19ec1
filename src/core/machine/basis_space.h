#ifndef STURDYSVM_CORE_MACHINE_BASIS_SPACE_H_
#define STURDYSVM_CORE_MACHINE_BASIS_SPACE_H_

#include "core/linear/basis.h"

namespace sturdy {

// Beyond this many columns, Newton's equations are not factorised if there is another way.
constexpr Index kMostFactoredColumns = 1500;

// The functions X w on a basis. `shift`, if given, is what the basis took off each of the model's
// features, which a free intercept makes up for.
std::unique_ptr<Space> basis_space(std::unique_ptr<Basis> basis, Doubles shift = {});

}  // namespace sturdy

#endif  // STURDYSVM_CORE_MACHINE_BASIS_SPACE_H_
