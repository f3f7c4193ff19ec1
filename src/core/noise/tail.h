#ifndef STURDYSVM_CORE_NOISE_TAIL_H_
#define STURDYSVM_CORE_NOISE_TAIL_H_

#include "core/types.h"

namespace sturdy {

// A residual on one side of the bulk.
struct TailPoint {
  double deviation;  // in local standard deviations
  double size;       // in the units of y
  double weight;
  Index row;
};

// Lowers trust[row] for the points that are errors, which may weigh `most` in all. The two sides
// together weigh `rows`.
//
// For a sound point asinh(deviation / bend) is half-normal, which spans tails from the normal to
// the lognormal. The sizes of errors are lognormal. Every cut between the two is scored with each
// point wholly on its side, so a cut can win only where the two barely overlap: in a valley.
void find_errors(std::vector<TailPoint> points, double rows, double most, Doubles& trust);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_NOISE_TAIL_H_
