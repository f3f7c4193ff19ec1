#ifndef STURDYSVM_CORE_VECTORS_H_
#define STURDYSVM_CORE_VECTORS_H_

#include <Eigen/Core>

#include "core/types.h"

namespace sturdy {

// Eigen's arithmetic on the core's vectors.
inline Eigen::Map<Eigen::VectorXd> view(Doubles& values) {
  return {values.data(), size_of(values)};
}

inline Eigen::Map<const Eigen::VectorXd> view(const Doubles& values) {
  return {values.data(), size_of(values)};
}

}  // namespace sturdy

#endif  // STURDYSVM_CORE_VECTORS_H_
