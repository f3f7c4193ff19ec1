#ifndef STURDYSVM_CORE_LEARN_SITES_H_
#define STURDYSVM_CORE_LEARN_SITES_H_

#include "core/data/features.h"
#include "core/data/response.h"

namespace sturdy {

// The distinct rows of x. Their order looks random but follows from their values alone, so any
// leading run is a fair sample, and neither a seed nor the order of the data plays a part.
struct Sites {
  Indices of_row;
  Indices first_row;
  // How many observations each row counts for in learning. A heavy weight or many copies make one
  // observation matter more to the fit, but no more certain.
  Doubles evidence;
  // Whether the rows of a site are separate observations, as in a table of a few factors. If not,
  // they are copies of one, and are held out together.
  bool replicated = false;
  bool counted = false;  // whether such a table's weights are counts of observations
  double unit = 1;       // the weight of a typical observation

  // The share of a replicated row that is one observation, and is held out.
  double held_share(Index row) const { return counted ? 1 / evidence[row] : 1; }
  Index size() const { return size_of(first_row); }
};

Sites find_sites(const Features& x, const Response& response);

// The rows of the leading sites. Each class has the same allowance, so a rare one keeps all of its.
Indices sample_rows(const Sites& sites, const Response& response, Index most);

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_SITES_H_
