#include "core/probability/pairwise.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/algebra/cholesky.h"

namespace sturdy {
namespace {

// No class is ever ruled out, which keeps the coupling well posed and a log loss finite.
constexpr double kLeastProbability = 1e-7;
constexpr Index kRowsPerTask = 256;

// The minimum of p' Q p over sum(p) = 1 is in proportion to the solution of (Q + 1) p = 1.
Doubles couple_row(const PairDecisions& decisions, const std::vector<Sigmoid>& sigmoids,
                   Index row) {
  const Index size = decisions.classes;
  Doubles system(size * size, 1);
  for (Index a = 0, pair = 0; a < size; ++a) {
    for (Index b = a + 1; b < size; ++b, ++pair) {
      const double second =
          std::clamp(sigmoids[pair](decisions.values[pair * decisions.rows + row]),
                     kLeastProbability, 1 - kLeastProbability);
      system[a * size + a] += second * second;
      system[b * size + b] += (1 - second) * (1 - second);
      system[a * size + b] -= second * (1 - second);
    }
  }
  Cholesky cholesky;
  cholesky.factor_with_lift(std::move(system), size);
  Doubles p = cholesky.solve(Doubles(size, 1));
  for (double& value : p) value = std::max(value, 0.0);
  const double total = std::accumulate(p.begin(), p.end(), 0.0);
  for (double& value : p) value /= total;
  return p;
}

}  // namespace

std::vector<Sigmoid> fit_sigmoids(const PairDecisions& decisions, const std::vector<int>& labels,
                                  const Doubles& weights, const Runtime& runtime) {
  std::vector<Indices> members(decisions.classes);
  for (Index i = 0; i < decisions.rows; ++i) members[labels[i]].push_back(i);
  std::vector<std::pair<Index, Index>> pairs;
  for (Index a = 0; a < decisions.classes; ++a) {
    for (Index b = a + 1; b < decisions.classes; ++b) pairs.emplace_back(a, b);
  }
  std::vector<Sigmoid> sigmoids(pairs.size());
  runtime.parallel_for(size_of(pairs), 1e6 * static_cast<double>(pairs.size()), [&](Index pair) {
    runtime.check_interrupt();
    std::vector<LabelledDecision> rows;
    for (const Index label : {pairs[pair].first, pairs[pair].second}) {
      for (const Index i : members[label]) {
        rows.push_back(
            {decisions.values[pair * decisions.rows + i], label == pairs[pair].second, weights[i]});
      }
    }
    sigmoids[pair] = fit_sigmoid(std::move(rows));
  });
  return sigmoids;
}

void couple(const PairDecisions& decisions, const std::vector<Sigmoid>& sigmoids,
            const Runtime& runtime, double* out) {
  const Index size = decisions.classes;
  const auto work = static_cast<double>(decisions.rows * size * size * (size + 100));
  runtime.parallel_for((decisions.rows + kRowsPerTask - 1) / kRowsPerTask, work, [&](Index task) {
    runtime.check_interrupt();
    const Index end = std::min((task + 1) * kRowsPerTask, decisions.rows);
    for (Index row = task * kRowsPerTask; row < end; ++row) {
      const Doubles p = couple_row(decisions, sigmoids, row);
      for (Index a = 0; a < size; ++a) out[a * decisions.rows + row] = p[a];
    }
  });
}

}  // namespace sturdy
