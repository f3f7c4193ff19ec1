#ifndef STURDYSVM_CORE_ONLINE_NORMAL_EQUATIONS_H_
#define STURDYSVM_CORE_ONLINE_NORMAL_EQUATIONS_H_

#include "core/online/expansion.h"

namespace sturdy::online {

// All that is remembered of past rows: the sums over them of w t t' and, for each function, of
// w z t, where t holds an expansion's terms at the row, w is its weight and z its working response.
// The coefficients that minimise 1/2 ||f||^2 + 1/2 sum w (z - f(x))^2 follow from these.
class NormalEquations {
 public:
  explicit NormalEquations(const Runtime& runtime) : runtime_(runtime) {}

  bool is_loaded() const { return gram_.rows() > 0; }
  void load(const Store& store, const Expansion& expansion);
  void save(Store& store);

  // Forgets all rows, and takes the terms of `expansion`.
  void reset(const Expansion& expansion);
  // Multiplies the weight of every row by `share`.
  void forget(double share);
  // `weights` and each of `responses` have a value per row of `terms`, padded to whole tiles.
  void add(const Tiled& terms, const Doubles& weights, const std::vector<Doubles>& responses);
  // Adds a function whose working response was `response` at every row.
  void add_output(double response);

  std::vector<Doubles> solve();
  Doubles penalty_gradient(const Doubles& coef) const { return penalty_.times(coef); }

 private:
  const Runtime& runtime_;
  Tiled gram_;
  std::vector<Doubles> moments_;
  Tiled penalty_;
  Tiled work_;
};

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_NORMAL_EQUATIONS_H_
