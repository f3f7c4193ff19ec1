#include "core/twin/model.h"

namespace sturdy::twin {

Indices Planes::support() const {
  Indices used;
  for (Index j = 0; j < size_of(features); ++j) {
    if (uses(j)) used.push_back(features[j]);
  }
  return used;
}

Planes Planes::over(const Indices& others) const {
  Planes out{others, Doubles(2 * (kFirstSlope + size_of(others)))};
  const auto copy = [&](Index from, Index to) {
    out.coef[to] = coef[from];
    out.coef[out.width() + to] = coef[width() + from];
  };
  copy(kEta, kEta);
  copy(kIntercept, kIntercept);
  for (Index j = 0; j < size_of(features); ++j) {
    const auto found = std::lower_bound(others.begin(), others.end(), features[j]);
    if (found != others.end() && *found == features[j]) {
      copy(kFirstSlope + j, kFirstSlope + (found - others.begin()));
    }
  }
  return out;
}

bool is_degenerate(const Model& model, const Planes& planes) {
  return !model.classification && !(std::abs(planes.sum(kEta)) * model.half_gap() > 1e-12);
}

Doubles predictor(const Model& model, const Planes& planes) {
  Doubles coef(planes.width() - kIntercept);
  if (is_degenerate(model, planes)) return coef;
  const double factor = model.classification ? 1 : -1 / planes.sum(kEta);
  for (Index j = 0; j < size_of(coef); ++j) coef[j] = factor * planes.sum(kIntercept + j);
  return coef;
}

}  // namespace sturdy::twin
