#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr rescaled(LossSpec& spec, const LossContext& context) {
  const Piecewise base = make_loss(spec.inner.at(0), context)->base();
  const double eta = spec.choose("eta", 2 / context.height(base));
  const double top = -1 / std::expm1(-eta);
  return capped_loss(base, [eta, top](double h) {
    const double first = top * eta * std::exp(-eta * h);
    return CapPoint{-top * std::expm1(-eta * h), first, -eta * first};
  });
}

const RegisterLoss kRescaled("rescaled", rescaled);

}  // namespace
}  // namespace sturdy
