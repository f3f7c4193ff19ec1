#ifndef STURDYSVM_CORE_TWIN_MODEL_H_
#define STURDYSVM_CORE_TWIN_MODEL_H_

#include <array>
#include <numeric>

#include "core/data/features.h"
#include "core/losses/loss.h"
#include "core/runtime.h"

// The sparse twin SVM fits two planes f[k] = eta[k] t + b[k] + x'w[k] to points on two sides, with
// s = 1 on side 0 and s = -1 on side 1. It minimises the weighted mean over the rows of
//
//   c1 P(f[side]) + c2 L(1 - s (f[0] + f[1]))
//
// plus lambda |w|_1 + ridge |w|^2 / 2, where P(f) is f^2 / 2 up to `reach` and then levels off.
// In classification a row is one point, with t = 0. In regression it is a point on each side, with
// t = y + epsilon[0] and t = y - epsilon[1].
namespace sturdy::twin {

template <typename T>
using Both = std::array<T, 2>;

struct Model {
  Features x;
  Doubles norms;  // the root mean square of each scaled feature
  LossPtr loss;
  bool classification = false;
  double unit = 1;             // the spread of y
  double rows_per_weight = 1;  // the independent rows that a unit of weight stands for
  double c1 = 0;
  double c2 = 1;
  double ridge = 0;
  double reach = kInfinity;
  Both<double> epsilon{};
  bool penalised_intercept = false;  // b and eta join the l1 penalty

  bool use_ipiano = false;
  double tolerance = 0;
  Index max_iterations = 0;  // for one value of lambda

  double half_gap() const { return (epsilon[0] + epsilon[1]) / 2; }
};

// Some rows of x. In classification y is 1 or -1.
struct Cases {
  Indices rows;
  Doubles y;
  Doubles weights;

  Index size() const { return size_of(rows); }
  double total_weight() const { return std::accumulate(weights.begin(), weights.end(), 0.0); }
  void add(Index row, double value, double weight) {
    rows.push_back(row);
    y.push_back(value);
    weights.push_back(weight);
  }
};

// The places in a plane's coefficients.
constexpr Index kEta = 0;
constexpr Index kIntercept = 1;
constexpr Index kFirstSlope = 2;

// The coefficients of plane 0, then those of plane 1, with slopes for `features` only.
struct Planes {
  Indices features;
  Doubles coef;

  Index width() const { return kFirstSlope + size_of(features); }
  double sum(Index place) const { return coef[place] + coef[width() + place]; }
  bool uses(Index position) const {
    return coef[kFirstSlope + position] != 0 || coef[width() + kFirstSlope + position] != 0;
  }
  // The features with a slope in either plane.
  Indices support() const;
  // The same planes over other features, which are sorted.
  Planes over(const Indices& others) const;
};

// The intercept and slopes of the decision function or the regressor. Planes that do not cross the
// y axis define no regressor, and give the centre of y.
Doubles predictor(const Model& model, const Planes& planes);
bool is_degenerate(const Model& model, const Planes& planes);

struct Outcome {
  double objective = 0;
  double violation = 0;  // of the optimality conditions, on the scale of the tolerance
  Index iterations = 0;
};

}  // namespace sturdy::twin

#endif  // STURDYSVM_CORE_TWIN_MODEL_H_
