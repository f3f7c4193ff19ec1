#ifndef STURDYSVM_CORE_LEARN_COLUMNS_H_
#define STURDYSVM_CORE_LEARN_COLUMNS_H_

#include "core/data/response.h"
#include "core/kernels/mixture.h"

namespace sturdy {

// The columns that get maps of their own, and the two shapes that a map starts from.
struct MappedColumns {
  Knots knots;
  Doubles mass;       // the share of the rows near each knot
  Doubles straight;   // at each knot, the squashed value
  Doubles ranked;     // and its rank, with the same spread
  Indices variable;   // for each column, the user's variable that it codes, counted from 0
  bool wide = false;  // whether there were too many columns to map them all

  bool needs_all_columns() const { return wide || knots.width() == 0; }
};

// `rows` are a sample of distinct rows.
MappedColumns choose_columns(const Features& x, const Indices& variables, const Response& response,
                             const Indices& rows, const Runtime& runtime);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_COLUMNS_H_
