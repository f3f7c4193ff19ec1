#ifndef STURDYSVM_CORE_MACHINE_DECISION_H_
#define STURDYSVM_CORE_MACHINE_DECISION_H_

#include "core/data/features.h"
#include "core/kernels/kernel_matrix.h"
#include "core/machine/space.h"

namespace sturdy {

// Each writes the value of every function at every new row to `out`, one function after another.

// The functions' rows are sources of `cross`, whose targets are the `rows` new rows.
void kernel_decisions(const KernelMatrix& cross, Index rows, const std::vector<Function>& functions,
                      double* out);

void linear_decisions(const Features& x, const std::vector<Function>& functions,
                      const Runtime& runtime, double* out);

// The winning class of each row, from a column of values for each pair of classes. A tie in votes
// goes to the larger sum of values, so that the order of the classes plays no part.
Indices vote(const double* decisions, Index rows, Index classes);

// The slopes of a function of the linear kernel on the rows of `x`.
Doubles collapse(const Features& x, const Function& function);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_MACHINE_DECISION_H_
