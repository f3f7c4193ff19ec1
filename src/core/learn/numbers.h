#ifndef STURDYSVM_CORE_LEARN_NUMBERS_H_
#define STURDYSVM_CORE_LEARN_NUMBERS_H_

#include "core/data/statistics.h"
#include "core/learn/blocks.h"
#include "core/noise/noise_model.h"

namespace sturdy {

// A numeric response on some rows, with normal noise on those that the noise model trusts. Errors
// hide behind a poor kernel and spoil the learning of a good one, so the two take turns.
class Numbers {
 public:
  // `machine` has the `rows`. At first only responses far from all the others are doubted.
  Numbers(const Features& x, const Response& response, const Sites& sites, Indices rows,
          Observations& machine, const Runtime& runtime);

  // Fits the standardised response with noise of this variance. Returns the derivative of the log
  // likelihood by its logarithm.
  double fit(const Job& job, double variance, Block& block) const;
  // Gives every row a held-out prediction, from neighbourhoods of at most `size` sites.
  void sweep(Blocks& blocks, Index size, double variance) const;
  // Judges the rows' last held-out predictions. If `wary`, every far row is doubted.
  void judge(bool wary);

  const Noise& noise() const { return noise_; }
  // Of the trusted responses.
  const Moments& moments() const { return moments_; }

 private:
  void judge(const Doubles& fitted, bool wary);

  const Doubles& evidence_;
  Indices rows_;
  Doubles y_;  // of the rows
  Observations& machine_;
  Foreteller foreteller_;
  Noise noise_;
  Moments moments_{0, 1};
  Doubles weights_;  // evidence times trust, for every row of the data
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_NUMBERS_H_
