#ifndef STURDYSVM_CORE_TWIN_MACHINE_H_
#define STURDYSVM_CORE_TWIN_MACHINE_H_

#include "core/twin/objective.h"
#include "core/twin/screen.h"

namespace sturdy::twin {

// One pair of planes on one set of rows, on its way down the path. A copy remembers a place on it.
class Machine {
 public:
  Machine(const Model& model, const Cases& cases);

  // Fits the planes without features, and returns the lambda below which the first one enters.
  double start(const Runtime& runtime);
  // Solves at `lambda` from the current planes.
  void advance(double lambda, const Runtime& runtime);
  // The same with only the sorted `features` allowed.
  void advance_within(const Indices& features, double lambda, const Runtime& runtime);

  const Planes& planes() const { return planes_; }
  const Outcome& outcome() const { return outcome_; }

 private:
  void solve(Objective& objective, double tolerance);

  const Model* model_;
  const Cases* cases_;
  Planes planes_;
  Screen screen_;
  Outcome outcome_;
};

}  // namespace sturdy::twin

#endif  // STURDYSVM_CORE_TWIN_MACHINE_H_
