#include "core/learn/finisher.h"

#include "core/learn/guide.h"
#include "core/learn/held_out.h"
#include "core/machine/decision.h"
#include "core/machine/kernel_space.h"
#include "core/probability/pairwise.h"

namespace sturdy {
namespace {

// The Brier score of the probabilities that a classifier's held-out values give.
double held_out_brier(const LearnedModel& learned, const KernelMatrix& kernel,
                      const Response& response, const Runtime& runtime) {
  const Index size = size_of(response.y);
  const std::vector<Indices> rows = machine_rows(response);
  Doubles decisions(size * rows.size());
  if (response.classes > 2) {
    std::vector<Function> functions;
    for (const Machine& machine : learned.models[0]) functions.push_back(machine.function);
    kernel_decisions(kernel, size, functions, decisions.data());
  }
  for (Index m = 0; m < size_of(rows); ++m) {
    for (Index i = 0; i < size_of(rows[m]); ++i)
      decisions[m * size + rows[m][i]] = learned.held_out[m][i];
  }
  const PairDecisions pairs{decisions.data(), size, response.classes};
  const std::vector<int> labels(response.y.begin(), response.y.end());
  Doubles probabilities(size * response.classes);
  couple(pairs, fit_sigmoids(pairs, labels, response.weights, runtime), runtime,
         probabilities.data());
  double total = 0;
  for (Index c = 0; c < response.classes; ++c) {
    for (Index i = 0; i < size; ++i) {
      total +=
          response.weights[i] * std::pow(probabilities[c * size + i] - (labels[i] == c ? 1 : 0), 2);
    }
  }
  return total;
}

}  // namespace

Response Finisher::response_on(const Indices& rows) const {
  return {gather(response_.y, rows), response_.classes, gather(response_.weights, rows)};
}

LearnedModel Finisher::fit(const Space& space, const Indices& rows, const LossSpec& loss,
                           const Doubles& costs, Index rank) const {
  // The tolerance bounds the largest error at any row. Among thousands of rows the typical one is
  // far smaller, and this much more changes no test error in its third digit.
  constexpr Index kManyRows = 2000;
  constexpr double kLooser = 20;
  const Response part = response_on(rows);
  Settings settings = settings_;
  if (size_of(rows) > kManyRows) settings.tolerance *= kLooser;
  LearnedModel learned;
  learned.models = train(space, part, loss, costs, settings, runtime_, {{}, guide_});
  learned.cost = costs[0];
  if (costs.size() > 1) return learned;
  runtime_.with_threads_ready(100 * std::pow(size_of(rows), 2), [&] {
    learned.held_out =
        hold_out(lesson_, rows, part, guide_, learned.models[0], costs[0], rank, runtime_);
  });
  return learned;
}

LearnedModel Finisher::select(const KernelMatrix& matrix, const Indices& rows,
                              const std::vector<LossSpec>& losses) const {
  // A smaller gain is mostly chance.
  constexpr double kClearGain = 0.99;
  constexpr double kCostStep = 3;
  constexpr int kMostSteps = 3;
  const auto kernel = matrix.subset(rows);
  const auto space = kernel_space(matrix.subset(rows), settings_.megabytes);
  LearnedModel best;
  double lowest = kInfinity;
  const auto improves = [&](Index loss, double factor) {
    const double cost = factor * matching_cost(lesson_, guide_, losses[loss]);
    LearnedModel tried = fit(*space, rows, losses[loss], {cost}, 0);
    const double score = held_out_brier(tried, *kernel, response_on(rows), runtime_);
    if (!best.models.empty() && !(score < kClearGain * lowest)) return false;
    lowest = score;
    best = std::move(tried);
    best.loss = loss;
    return true;
  };
  improves(0, 1);
  double factor = 1;
  for (const double step : {kCostStep, 1 / kCostStep}) {
    for (int k = 0; k < kMostSteps && improves(0, factor * step); ++k) factor *= step;
    if (factor != 1) break;
  }
  for (Index loss = 1; loss < size_of(losses); ++loss) improves(loss, factor);
  return best;
}

}  // namespace sturdy
