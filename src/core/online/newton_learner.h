#ifndef STURDYSVM_CORE_ONLINE_NEWTON_LEARNER_H_
#define STURDYSVM_CORE_ONLINE_NEWTON_LEARNER_H_

#include <optional>

#include "core/online/drift.h"
#include "core/online/learner.h"
#include "core/online/past.h"

namespace sturdy::online {

// The default method. The support vectors are a dictionary chosen from some of the rows, and every
// row acts on the coefficients through normal equations. In order of their reach:
//
//   each row     nudges the level, and is watched for an abrupt change
//   each block   is added to the equations, which are solved again; the lag test may thin them
//   a refit      takes the scaling, the dictionary and the equations afresh from the window
//
// The refit is the one answer to all that a block cannot mend. It runs in the warm-up, after an
// abrupt change, when the predictors have moved and when the errors have grown. Nothing older than
// the window survives it, save a sample of rows that agrees with the window.
class NewtonLearner final : public Learner {
 public:
  NewtonLearner(const StreamSettings& settings, Store& store, const Runtime& runtime)
      : Learner(settings, store, runtime), equations_(runtime), past_(settings.warmup) {}

 private:
  void update() override;
  void add_output() override;
  void archive_own(const Archive& field) override;
  void save_large() override;

  void nudge_level();
  void react_to_change();
  bool shift_level(const Indices& slots);
  bool is_block_complete() const;
  void absorb();

  // In refit.cpp.
  bool is_outdated();
  void refit();
  void centre_level();
  void rejoin(const Recollection& older, const Indices& slots, const Demands& asked);

  bool is_telling(const Indices& slots) const;
  Demands demands(const Indices& slots, const std::vector<Doubles>& values, const Doubles& sound,
                  const std::function<bool(Index)>& is_excused);
  void solve_with(const Demands& asked);
  void remember(const Indices& slots, const Demands& asked, Index first);
  Doubles judge_noise(const Doubles& residuals);
  std::vector<Doubles> scores() const;
  // These are made or loaded when first needed, which a single row seldom does.
  const Parabolas& parabolas();
  NormalEquations& equations();
  Past& past();

  NormalEquations equations_;
  Past past_;
  std::optional<Parabolas> parabolas_;
  Tiled terms_;
  ChangeAlarm alarm_;
  ErrorWatch watch_;
  LagTest lag_;
  Index pending_ = 0;           // the newest rows, which are not yet in the equations
  double memory_ = 0;           // the rows in the equations, each counted by what is left of it
  Index renewed_ = 0;           // the row of the last refit
  Index second_refit_ = 0;      // the row at which one is due, if any
  Index set_aside_before_ = 0;  // the last restart
};

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_NEWTON_LEARNER_H_
