#ifndef STURDYSVM_CORE_LOSSES_EXPONENTIAL_CAP_H_
#define STURDYSVM_CORE_LOSSES_EXPONENTIAL_CAP_H_

#include "core/losses/registry.h"

namespace sturdy {

// lambda (1 - (1 + a e) exp(-a e)) as a function of h = e^2 / 2.
struct ExponentialCap {
  double a;
  double lambda;

  // By default the steepest slope, at e = 1 / a, is 1 for the `usual` width. A loss that is chosen
  // wider or narrower keeps that one's curvature at zero, so that its width does not act as a cost.
  static ExponentialCap choose(LossSpec& spec, double width, double usual = 1) {
    const double slope = std::isnan(spec.given("a")) ? width / usual : 1;
    const double a = spec.choose("a", 1 / width);
    return {a, spec.choose("lambda", slope * std::exp(1.0) / a)};
  }

  CapPoint operator()(double h) const {
    const double top = lambda * a * a;
    if (h == 0) return {0, top, 0};
    const double e = std::sqrt(2 * h);
    const double decay = std::exp(-a * e);
    // The closed form cancels near zero, so its series takes over there.
    const double t = a * e;
    const double rise = t < 1e-3 ? t * t * (0.5 - t / 3 + t * t / 8) : 1 - (1 + t) * decay;
    return {lambda * rise, top * decay, -a * top * decay / e};
  }
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LOSSES_EXPONENTIAL_CAP_H_
