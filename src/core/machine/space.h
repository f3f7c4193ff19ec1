#ifndef STURDYSVM_CORE_MACHINE_SPACE_H_
#define STURDYSVM_CORE_MACHINE_SPACE_H_

#include <memory>

#include "core/machine/settings.h"
#include "core/solvers/solver.h"

namespace sturdy {

// A fitted function: a sum of kernel columns, or for a linear kernel a slope per scaled feature.
struct Function {
  Indices rows;  // of the whole training data
  Doubles coef;
  Doubles slopes;  // if there are any, they alone define the function
  double intercept = 0;
};

// The functions that a kernel can express on some training rows. This is all that training knows of
// the features.
class Space {
 public:
  virtual ~Space() = default;

  // The new space may borrow from this one.
  virtual std::unique_ptr<Space> subset(const Indices& rows) const = 0;
  // K(x, x) for each row, which bounds its pull on the fit.
  virtual Doubles diagonal() const = 0;
  // A solver for `loss` and for its convex relaxation.
  virtual std::unique_ptr<Solver> solver(const Loss& loss, const Settings& settings) const = 0;
  virtual Function function(const Solution& solution) const = 0;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_MACHINE_SPACE_H_
