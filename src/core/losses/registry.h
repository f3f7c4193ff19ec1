#ifndef STURDYSVM_CORE_LOSSES_REGISTRY_H_
#define STURDYSVM_CORE_LOSSES_REGISTRY_H_

#include <string>

#include "core/losses/loss.h"

namespace sturdy {

// What a loss may know of the data when it chooses the parameters left open.
struct LossContext {
  bool classification = false;
  double unit = 1;    // the standard deviation of y, without its outliers
  double spread = 0;  // a robust standard deviation of the residuals
  double far = 0;     // the noise model's reach, or 0 if it has not seen the residuals

  // The half-width of the insensitive zone. One wider than the noise would let errors move the fit.
  double tube() const {
    if (classification) return 0;
    return far > 0 ? std::min(0.1 * unit, far / 15) : 0.1 * unit;
  }
  // The largest argument that is still ordinary.
  double reach() const {
    if (classification) return 2;
    return far > 0 ? far : std::max(4 * spread, 1.5 * unit);
  }
  // The height of a convex loss there.
  double height(const Piecewise& base) const {
    return std::max(base.at(reach()).value, classification ? 0 : base.at(-reach()).value);
  }
};

// A loss as R describes it. A parameter that is NaN is left to the loss.
struct LossSpec {
  std::string name;
  std::vector<std::string> names;
  Doubles values;
  std::vector<LossSpec> inner;  // for a cap, the convex loss under it

  // The parameter's value, which becomes `fallback` if it was left open.
  double choose(const std::string& parameter, double fallback);
  // The parameter's value, or NaN while it is open.
  double given(const std::string& parameter) { return choose(parameter, std::nan("")); }
};

// Builds the loss and writes the parameters that it chose into `spec`.
LossPtr make_loss(LossSpec& spec, const LossContext& context);

// Each loss's file defines one of these.
struct RegisterLoss {
  using Factory = LossPtr (*)(LossSpec& spec, const LossContext& context);
  RegisterLoss(const char* name, Factory factory);
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LOSSES_REGISTRY_H_
