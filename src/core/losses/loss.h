#ifndef STURDYSVM_CORE_LOSSES_LOSS_H_
#define STURDYSVM_CORE_LOSSES_LOSS_H_

#include <memory>
#include <utility>

#include "core/losses/piecewise.h"

namespace sturdy {

// A loss of v, which is 1 - y f(x) in classification and f(x) - y in regression.
class Loss {
 public:
  enum class Shape {
    kConvex,  // it is its base
    kCapped,  // a concave, rising function of its base, so reweighting the base minimises it
    kOther,   // the base only resembles it, and gives a start
  };

  Loss(const Piecewise& base, Shape shape) : base_(base), shape_(shape) {}
  virtual ~Loss() = default;

  virtual void evaluate(const double* v, Index count, LossPoint* out) const = 0;

  LossPoint at(double v) const {
    LossPoint point{};
    evaluate(&v, 1, &point);
    return point;
  }
  const Piecewise& base() const { return base_; }
  Shape shape() const { return shape_; }
  bool is_convex() const { return shape_ == Shape::kConvex; }

 private:
  Piecewise base_;
  Shape shape_;
};

using LossPtr = std::unique_ptr<Loss>;

// A loss from a function of v that returns a LossPoint.
template <typename Function>
LossPtr pointwise_loss(const Piecewise& base, Loss::Shape shape, Function function) {
  struct Pointwise final : Loss {
    Pointwise(const Piecewise& base, Shape shape, Function function)
        : Loss(base, shape), function(std::move(function)) {}
    void evaluate(const double* v, Index count, LossPoint* out) const override {
      for (Index i = 0; i < count; ++i) out[i] = function(v[i]);
    }
    Function function;
  };
  return std::make_unique<Pointwise>(base, shape, std::move(function));
}

LossPtr convex_loss(const Piecewise& base);

// A concave function g of the base h, with its first two derivatives.
struct CapPoint {
  double value;
  double first;
  double second;
};

inline LossPoint compose(const CapPoint& g, const LossPoint& h) {
  return {g.value, g.first * h.slope, g.first * h.curvature + g.second * h.slope * h.slope,
          g.first};
}

// The loss g(h(v)), from a function of h that returns a CapPoint.
template <typename Cap>
LossPtr capped_loss(const Piecewise& base, Cap cap) {
  return pointwise_loss(base, Loss::Shape::kCapped, [base, cap](double v) {
    const LossPoint h = base.at(v);
    return compose(cap(h.value), h);
  });
}

// The convex loss that follows `loss` near zero and goes on at its steepest slope. `unit` is the
// size of a typical argument.
LossPtr convex_relaxation(const Loss& loss, double unit);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LOSSES_LOSS_H_
