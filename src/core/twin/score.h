#ifndef STURDYSVM_CORE_TWIN_SCORE_H_
#define STURDYSVM_CORE_TWIN_SCORE_H_

#include "core/probability/sigmoid.h"
#include "core/twin/model.h"

// How well planes predict. No single row can sway these measures, whatever the model's loss is.
namespace sturdy::twin {

// The decision function or the regressor at some rows.
Doubles values_at(const Model& model, const Planes& planes, const Indices& rows);

// For the rows that the planes were fitted to, about the values that a fit without each would have.
// It takes every row to have the same leverage, as generalised cross-validation does.
Doubles values_if_left_out(const Model& model, const Planes& planes, const Cases& cases);

// The probability of side 0 as a function of a classifier's `values` at these cases.
Sigmoid calibrate(const Model& model, const Doubles& values, const Cases& cases);

// For each case, an error between 0 and 1: the Brier score of the probability, or in regression a
// squared residual that levels off. The decision values themselves would be no guide with a rare
// class, for they stay near the common one's margin however well they rank the rows.
Doubles bounded_errors(const Model& model, const Doubles& values, const Cases& cases,
                       const Sigmoid& sigmoid);

// The weighted sum of what stands for minus twice a row's log-likelihood.
double deviance(const Model& model, Doubles values, const Cases& cases, const Sigmoid& sigmoid);

}  // namespace sturdy::twin

#endif  // STURDYSVM_CORE_TWIN_SCORE_H_
