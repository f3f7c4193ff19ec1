#include <stdexcept>

#include "core/losses/registry.h"

namespace sturdy {
namespace {

LossPtr qni(LossSpec& spec, const LossContext& context) {
  // What is chosen must leave the given parameters valid.
  const double room = spec.given("t") - std::fmax(spec.given("theta"), 0) / 2;
  const double epsilon = spec.choose("epsilon", std::fmin(context.tube(), room / 2));
  const double least = std::fmax(2 * epsilon, epsilon + spec.given("theta") / 2);
  const double knee = spec.choose("t", std::max(context.reach(), least)) - epsilon;
  if (knee <= 0) throw std::invalid_argument("`t` must be above `epsilon`.");
  const double theta = spec.choose("theta", 0.05 * knee);
  if (theta > 2 * knee * (1 + 1e-12))
    throw std::invalid_argument("`theta` must be at most 2 * (t - epsilon).");
  const Arm arm = Arm::quadratic(2, epsilon);
  return capped_loss({arm, arm}, [knee, theta](double h) {
    if (h <= knee * knee) return CapPoint{h, 1, 0};
    const double e = std::sqrt(h);
    return CapPoint{knee * knee + theta * (e - knee), theta / (2 * e), -theta / (4 * e * h)};
  });
}

const RegisterLoss kQni("qni", qni);

}  // namespace
}  // namespace sturdy
