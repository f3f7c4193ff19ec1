#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr bounded(LossSpec& spec, const LossContext& context) {
  const Piecewise base = make_loss(spec.inner.at(0), context)->base();
  const double eta = spec.choose("eta", 1 / context.height(base));
  // By default the slope at the margin is the hinge's.
  const double lambda = spec.choose("lambda", eta * (base.above.jump > 0 ? base.above.jump : 1));
  return capped_loss(base, [eta, lambda](double h) {
    const double shrink = 1 / (1 + eta * h);
    const double first = eta / lambda * shrink * shrink;
    return CapPoint{eta * h * shrink / lambda, first, -2 * eta * shrink * first};
  });
}

const RegisterLoss kBounded("bounded", bounded);

}  // namespace
}  // namespace sturdy
