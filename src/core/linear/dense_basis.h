#ifndef STURDYSVM_CORE_LINEAR_DENSE_BASIS_H_
#define STURDYSVM_CORE_LINEAR_DENSE_BASIS_H_

#include "core/data/features.h"
#include "core/linear/basis.h"

namespace sturdy {

// The scaled columns of a dense matrix, which is borrowed and never copied.
std::unique_ptr<Basis> dense_basis(const Features& x, const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LINEAR_DENSE_BASIS_H_
