#include <stdexcept>

#include "core/losses/pinball.h"
#include "core/losses/registry.h"
#include "core/losses/truncation.h"

namespace sturdy {
namespace {

LossPtr tipl(LossSpec& spec, const LossContext& context) {
  spec.choose("epsilon", std::fmin(context.tube(), spec.given("delta") / 2));
  const Piecewise base = choose_pinball(spec, context);
  const double epsilon = base.above.edge;
  const double cut = context.classification ? kClassCut : context.reach();
  const double delta = spec.choose("delta", std::max(cut, 2 * epsilon));
  if (delta <= epsilon) throw std::invalid_argument("`delta` must be above `epsilon`.");
  return truncate(base, delta - epsilon);
}

const RegisterLoss kTipl("tipl", tipl);

}  // namespace
}  // namespace sturdy
