#ifndef STURDYSVM_CORE_TWIN_OBJECTIVE_H_
#define STURDYSVM_CORE_TWIN_OBJECTIVE_H_

#include "core/twin/block.h"
#include "core/twin/model.h"

namespace sturdy::twin {

// The objective of model.h at one lambda, as a function of the coefficients of some features.
class Objective {
 public:
  Objective(const Model& model, const Cases& cases, const Indices& features, double lambda,
            const Runtime& runtime);

  const Model& model() const { return model_; }
  const Runtime& runtime() const { return runtime_; }
  Index size() const { return 2 * width_; }
  // For each coefficient, its weight in the l1 penalty and the size of its column.
  const Doubles& penalties() const { return penalties_; }
  const Doubles& norms() const { return norms_; }

  double penalty(const Doubles& coef) const;
  // The value without the l1 penalty. The derivatives below are those at its last argument.
  double smooth(const Doubles& coef);
  Doubles gradient() const;
  // The derivative by each plane's value at each row.
  const Both<Doubles>& row_slopes() const { return row_slopes_; }
  // The Hessian, with each point's negative curvature multiplied by `concavity`.
  Doubles hessian(double concavity) const;
  // A Lipschitz constant of the gradient that holds everywhere.
  double lipschitz() const;

  // The largest breach of the optimality conditions, relative to lambda.
  double violation(const Doubles& coef, const Doubles& gradient) const;

 private:
  struct Point {
    int row;
    int side;
    double t;
    double weight;
  };

  struct Gram {
    Doubles weights;
    Doubles values;
  };

  // The sum over the points of curvature * (t, 1, x)(t, 1, x)'. `last` is reused if the rows have
  // the same weights, as they mostly do for the two planes of a regression.
  Doubles moments(const Doubles& curvatures, Gram& last) const;

  const Model& model_;
  const Runtime& runtime_;
  std::unique_ptr<Block> block_;
  Index width_;
  double lambda_;
  std::vector<Point> points_;
  Doubles penalties_;
  Doubles norms_;

  Doubles coef_;
  Both<Doubles> row_values_;
  Both<Doubles> row_slopes_;
  Both<double> eta_slopes_{};
  Doubles loss_curvatures_;
  Doubles proximity_curvatures_;
};

}  // namespace sturdy::twin

#endif  // STURDYSVM_CORE_TWIN_OBJECTIVE_H_
