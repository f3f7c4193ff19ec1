#include "core/losses/registry.h"

#include <map>
#include <stdexcept>

namespace sturdy {
namespace {

std::map<std::string, RegisterLoss::Factory>& factories() {
  static std::map<std::string, RegisterLoss::Factory> by_name;
  return by_name;
}

}  // namespace

double LossSpec::choose(const std::string& parameter, double fallback) {
  const Index at = std::find(names.begin(), names.end(), parameter) - names.begin();
  if (at == size_of(names)) throw std::invalid_argument("The loss lacks " + parameter + ".");
  if (std::isnan(values[at])) values[at] = fallback;
  return values[at];
}

LossPtr make_loss(LossSpec& spec, const LossContext& context) {
  const auto found = factories().find(spec.name);
  if (found == factories().end()) throw std::invalid_argument("Unknown loss " + spec.name + ".");
  return found->second(spec, context);
}

RegisterLoss::RegisterLoss(const char* name, Factory factory) { factories()[name] = factory; }

}  // namespace sturdy
