#include "core/learn/held_out.h"

#include "core/knob.h"
#include "core/learn/neighbourhoods.h"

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

Doubles hold_out_machine(const Lesson& lesson, const Response& response, const Indices& rows,
                         const Doubles& decision, const Pulls& pulls, const Runtime& runtime) {
  const auto place = [&](Index row) {
    return std::lower_bound(rows.begin(), rows.end(), row) - rows.begin();
  };
  Observations observations(lesson.sites, response, rows);
  for (Observation& own : observations.all()) own.precision = pulls.precision[place(own.row)];
  std::mt19937_64 random(4);
  const auto most = static_cast<Index>(knob("H_BLOCK", 1536));
  const std::vector<Indices> groups =
      neighbourhoods(lesson.mixture, lesson.table.positions, observations.sites(), most, random);
  Doubles values = decision;
  runtime.parallel_for(size_of(groups), kInfinity, [&](Index g) {
    Block block(runtime);
    block.set_kernel(lesson.table, lesson.mixture, gather(observations.sites(), groups[g]));
    observations.fit(groups[g], block);
    for (const Index site : groups[g]) {
      double total = 0;
      observations.for_each({site}, [&](const Observation& own) { total += pulls.coef[place(own.row)]; });
      observations.for_each({site}, [&](const Observation& own) {
        const Index i = place(own.row);
        values[i] -= own.held_out.variance * (lesson.sites.replicated ? lesson.sites.held_share(own.row) * pulls.coef[i] : total);
      });
    }
  });
  return values;
}

}  // namespace

std::vector<Doubles> hold_out(const Lesson& lesson, const Response& response, const Guide& guide,
                              const Model& model, double cost, Index rank, const Runtime& runtime) {
  const std::vector<Indices> rows = machine_rows(response);
  std::vector<Doubles> values(rows.size());
  runtime.with_threads_ready(kInfinity, [&] {
    runtime.parallel_for(size_of(rows), kInfinity, [&](Index m) {
      const Pulls pulls = pulls_of(model[m], rows[m], response, guide, cost, rank == 0);
      values[m] = hold_out_machine(lesson, response, rows[m], model[m].decision, pulls, runtime);
    });
  });
  return values;
}

}  // namespace sturdy
