#ifndef STURDYSVM_CORE_NOISE_NOISE_MODEL_H_
#define STURDYSVM_CORE_NOISE_NOISE_MODEL_H_

#include "core/noise/foretold.h"

// The one noise model for y. Each residual is measured against the noise at its fitted value. Sound
// residuals thin out steadily, however skewed or heavy their tail. Errors lie beyond a valley.
namespace sturdy {

// Lengths are in the units of y.
struct Noise {
  Doubles trust;  // for each row, from 0 if its y is an error to 1 if it is sound
  Doubles sd;     // for each row, the standard deviation of a sound residual
  // Weights for a first fit. They doubt every far row, so that errors cannot hide each other.
  Doubles wary_trust;
  double unit = 1;      // the standard deviation of the sound y
  double spread = 0;    // a robust standard deviation of the sound residuals
  double rms = 0;       // their plain standard deviation
  double farthest = 0;  // the largest of them
  // The residual beyond which a bounded loss should let go: short of the errors, but so far into a
  // lopsided tail that the fit keeps the mean.
  double reach = 0;
  double widest = kInfinity;  // the largest reach that is still short of the errors
};

// `fitted` is best held out. Weights are frequencies, or empty. Rows that a `foreteller` vouches
// for are sound.
Noise judge_residuals(const Doubles& y, const Doubles& fitted, const Doubles& weights,
                      Foreteller* foreteller = nullptr);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_NOISE_NOISE_MODEL_H_
