#include "core/learn/held_out.h"

#include <algorithm>
#include <unordered_map>

#include "core/learn/blocks.h"

namespace sturdy {
namespace {

// The rows' coefficients, and the precisions of the ridge regression that has the same ones.
struct Pulls {
  Doubles coef;
  Doubles precision;
};

Pulls pulls_of(const Machine& machine, const Indices& rows, const Response& response,
               const Guide& guide, double cost, bool exact) {
  // A row on a kink is fitted exactly, which this distance stands for.
  constexpr double kOnKink = 1e-3;
  LossSpec spec = machine.loss;
  const LossPtr loss = make_loss(spec, guide.context);
  const Doubles y = machine_targets(response, rows);
  Pulls pulls{Doubles(rows.size()), Doubles(rows.size())};
  const Function& function = machine.function;
  for (Index i = 0, s = 0; i < size_of(rows); ++i) {
    const double sign = response.classes > 0 ? -y[i] : 1;
    const double v = sign * (machine.decision[i] - (y[i] - guide.center) / guide.scale);
    const double own_cost = cost * response.weights[rows[i]];
    const LossPoint point = loss->at(v);
    if (!exact) {
      pulls.coef[i] = -own_cost * sign * point.slope;
    } else if (s < size_of(function.rows) && function.rows[s] == rows[i]) {
      pulls.coef[i] = function.coef[s++];
    }
    const Arm& arm = v >= 0 ? loss->base().above : loss->base().below;
    pulls.precision[i] =
        loss->base().has_kink()
            ? std::abs(pulls.coef[i]) / std::max(std::abs(v) - arm.edge, kOnKink)
            : own_cost * std::abs(point.slope) / std::max(std::abs(v) - arm.edge, 1e-300);
    if (v == 0) pulls.precision[i] = own_cost * point.weight * arm.curvature;
  }
  return pulls;
}

// Each row's variance of f given the other rows of its neighbourhood.
Doubles variances_of(const Lesson& lesson, const Indices& rows, const Doubles& y,
                     const Doubles& precisions, const Runtime& runtime) {
  // Up to this the variances are exact. Beyond it, smaller blocks change them by a few percent.
  constexpr Index kLargestBlock = 1536;
  const auto place = [&](Index row) {
    return std::lower_bound(rows.begin(), rows.end(), row) - rows.begin();
  };
  Observations machine(lesson.sites, rows, y);
  for (Observation& own : machine.all()) own.precision = precisions[place(own.row)];
  Blocks blocks(lesson.table, lesson.mixture, runtime);
  const std::vector<Job> jobs = blocks.cut(machine, kLargestBlock);
  blocks.run(jobs, [&](Index j, Block& block) { machine.fit(jobs[j].group, block); });
  Doubles variances(rows.size());
  for (const Observation& own : machine.all()) variances[place(own.row)] = own.held_out.variance;
  return variances;
}

// For each row, the sum of `values` over all that is held out with it.
Doubles held_totals(const Sites& sites, const Indices& rows, Doubles values) {
  std::unordered_map<Index, double> totals;
  for (Index i = 0; i < size_of(rows) && !sites.replicated; ++i)
    totals[sites.of_row[rows[i]]] += values[i];
  for (Index i = 0; i < size_of(rows); ++i) {
    values[i] =
        sites.replicated ? sites.held_share(rows[i]) * values[i] : totals[sites.of_row[rows[i]]];
  }
  return values;
}

Doubles hold_out_machine(const Lesson& lesson, const Indices& rows, const Doubles& y,
                         Doubles decision, const Pulls& pulls, Index rank, const Runtime& runtime) {
  // A fit on landmarks is stiffer than the kernel. Its leverages add up to its rank at most.
  const bool stiff = rank > 0 && rank < lesson.sites.size();
  const double leverage =
      static_cast<double>(rank) / static_cast<double>(nonzero_positions(pulls.precision).size());
  const Doubles variances = stiff && leverage < 0.1
                                ? Doubles(rows.size(), kInfinity)
                                : variances_of(lesson, rows, y, pulls.precision, runtime);
  const Doubles coef = held_totals(lesson.sites, rows, pulls.coef);
  const Doubles precision = held_totals(lesson.sites, rows, pulls.precision);
  for (Index i = 0; i < size_of(rows); ++i) {
    const double most =
        stiff && leverage < 1 ? leverage / (1 - leverage) / precision[i] : kInfinity;
    if (coef[i] != 0 && precision[i] > 0) decision[i] -= coef[i] * std::min(variances[i], most);
  }
  return decision;
}

}  // namespace

std::vector<Doubles> hold_out(const Lesson& lesson, const Indices& rows, const Response& response,
                              const Guide& guide, const Model& model, double cost, Index rank,
                              const Runtime& runtime) {
  const std::vector<Indices> own = machine_rows(response);
  std::vector<Doubles> values(own.size());
  runtime.parallel_for(size_of(own), kInfinity, [&](Index m) {
    const Pulls pulls = pulls_of(model[m], own[m], response, guide, cost, rank == 0);
    values[m] = hold_out_machine(lesson, gather(rows, own[m]), machine_targets(response, own[m]),
                                 model[m].decision, pulls, rank, runtime);
  });
  return values;
}

}  // namespace sturdy
