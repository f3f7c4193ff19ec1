#include "core/data/response.h"

#include <algorithm>
#include <iterator>

namespace sturdy {

std::vector<Indices> machine_rows(const Response& response, const Indices& wanted) {
  if (response.classes <= 2) return {wanted};
  std::vector<Indices> members(response.classes);
  for (const Index i : wanted) members[static_cast<Index>(response.y[i])].push_back(i);
  std::vector<Indices> pairs;
  for (auto a = members.begin(); a != members.end(); ++a) {
    for (auto b = a + 1; b != members.end(); ++b) {
      std::merge(a->begin(), a->end(), b->begin(), b->end(),
                 std::back_inserter(pairs.emplace_back()));
    }
  }
  return pairs;
}

std::vector<Indices> machine_rows(const Response& response) {
  return machine_rows(response, sequence(size_of(response.y)));
}

Doubles machine_targets(const Response& response, const Indices& rows) {
  Doubles y = gather(response.y, rows);
  if (response.classes == 0) return y;
  const double second = *std::max_element(y.begin(), y.end());
  for (double& label : y) label = label == second ? 1 : -1;
  return y;
}

}  // namespace sturdy
