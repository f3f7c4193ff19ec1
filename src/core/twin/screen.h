#ifndef STURDYSVM_CORE_TWIN_SCREEN_H_
#define STURDYSVM_CORE_TWIN_SCREEN_H_

#include "core/twin/model.h"

namespace sturdy::twin {

// The root mean square of each scaled feature.
Doubles feature_norms(const Features& x);

// Upper bounds on each feature's pull: the size of the gradient by its slope, in the plane where
// that is larger. When the rows' slopes move, the Cauchy-Schwarz inequality says how far a pull can
// follow, so most features are ruled out without being read.
class Screen {
 public:
  explicit Screen(Index features) : bounds_(features, kInfinity) {}

  // Follows new slopes on `rows`. Afterwards the bounds above `level` are exact, except those of
  // the sorted features in `skipped`.
  void update(const Model& model, const Indices& rows, const Both<Doubles>& row_slopes,
              double level, const Indices& skipped, const Runtime& runtime);

  // Up to `count` features whose bound is above `level`, strongest first, leaving out `skipped`.
  Indices strongest(double level, Index count, const Indices& skipped) const;
  double bound(Index feature) const { return bounds_[feature]; }

 private:
  Doubles bounds_;
  Both<Doubles> row_slopes_;
};

}  // namespace sturdy::twin

#endif  // STURDYSVM_CORE_TWIN_SCREEN_H_
