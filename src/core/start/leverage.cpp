#include "core/start/leverage.h"

#include "core/data/statistics.h"

namespace sturdy {

Doubles leverages(Doubles diagonal, const Doubles& weights) {
  const double typical = weighted_quantile(diagonal, weights, 0.5);
  for (double& value : diagonal) value = typical > 0 ? value / typical : 1;
  return diagonal;
}

Doubles leverage_shares(Doubles leverages, double usual) {
  constexpr double kNegligible = 1e-4;
  for (double& value : leverages) {
    const double ratio = value > usual ? usual / value : 1;
    value = ratio * ratio < kNegligible ? 0 : ratio * ratio;
  }
  return leverages;
}

}  // namespace sturdy
