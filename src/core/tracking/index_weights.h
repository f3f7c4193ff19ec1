#ifndef STURDYSVM_CORE_TRACKING_INDEX_WEIGHTS_H_
#define STURDYSVM_CORE_TRACKING_INDEX_WEIGHTS_H_

#include "core/tracking/market.h"

namespace sturdy::tracking {

struct IndexWeights {
  Vector weights;      // After the last period.
  Vector unexplained;  // The part of each index return that the stocks do not account for.
  double noise;        // The mean square to expect of that part in periods not yet seen.
};

// An index of fixed share counts held stock j in period t at weight b_j times its price then over
// its price now, both relative to the index. So its returns are linear in today's weights b.

// The posterior of b under a WeightPrior and noise with heavy tails, by expectation propagation.
// Fixed weights replace fixed share counts when they explain the returns better.
IndexWeights infer_index_weights(const Market& market, const Runtime& runtime);

// What known weights sum to short of 1 is in stocks that the market lacks.
IndexWeights known_index_weights(const Market& market, const Vector& weights);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_INDEX_WEIGHTS_H_
