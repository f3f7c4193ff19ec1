#ifndef STURDYSVM_CORE_TRACKING_INDEX_WEIGHTS_H_
#define STURDYSVM_CORE_TRACKING_INDEX_WEIGHTS_H_

#include "core/tracking/market.h"

namespace sturdy::tracking {

struct IndexWeights {
  Vector weights;      // After the last period.
  Vector unexplained;  // The part of each index return that the stocks do not account for.
};

// Infers what the index holds now. An index of fixed share counts held stock j in period t at
// weight b_j times its price then over its price now, both relative to the index, so the index's
// returns are linear in today's weights b. They minimise
//   sum_t recency_t huber(residual_t) / noise + shape * sum_j (b_j / prior_j - log b_j),
// whose second term keeps every weight positive, and lets a few be large. Fixed weights replace
// fixed share counts when they explain the returns better.
IndexWeights infer_index_weights(const Vector& index, const MarketModel& model,
                                 const Runtime& runtime);

}  // namespace sturdy::tracking

#endif  // STURDYSVM_CORE_TRACKING_INDEX_WEIGHTS_H_
