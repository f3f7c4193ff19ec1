#ifndef STURDYSVM_CORE_LEARN_HELD_OUT_H_
#define STURDYSVM_CORE_LEARN_HELD_OUT_H_

#include "core/learn/learner.h"
#include "core/machine/model.h"

namespace sturdy {

// Each machine's value at each of its rows, had that row and its copies been left out.
//
// Near its solution a machine is a weighted ridge regression, for which that value is f - coef * v,
// with v the variance of f given the other rows. On large data v comes from the row's neighbours.
// `response` and `model` are of the data's `rows`. `rank` is 0 for an exact model.
std::vector<Doubles> hold_out(const Lesson& lesson, const Indices& rows, const Response& response,
                              const Guide& guide, const Model& model, double cost, Index rank,
                              const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_HELD_OUT_H_
