#include "core/losses/exponential_cap.h"
#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr aroboss(LossSpec& spec, const LossContext& /*context*/) {
  const ExponentialCap cap = ExponentialCap::choose(spec, 1);
  const double tau = spec.choose("tau", 0.1);
  const Piecewise base{Arm::quadratic(1), Arm::flat()};
  return pointwise_loss(base, Loss::Shape::kOther, [base, cap, tau](double z) {
    // Below zero it is tau times the same curve, at e = z^2.
    const LossPoint h =
        z >= 0 ? base.at(z) : LossPoint{z * z * z * z / 2, 2 * z * z * z, 6 * z * z, 1};
    const CapPoint g = cap(h.value);
    return compose(z >= 0 ? g : CapPoint{tau * g.value, tau * g.first, tau * g.second}, h);
  });
}

const RegisterLoss kAroboss("aroboss", aroboss);

}  // namespace
}  // namespace sturdy
