#include "core/losses/registry.h"
#include "core/losses/truncation.h"

namespace sturdy {
namespace {

LossPtr truncated(LossSpec& spec, const LossContext& context) {
  const Piecewise base = make_loss(spec.inner.at(0), context)->base();
  const double cap = context.classification ? base.at(kClassCut).value : context.height(base);
  return truncate(base, spec.choose("cap", cap));
}

const RegisterLoss kTruncated("truncated", truncated);

}  // namespace
}  // namespace sturdy
