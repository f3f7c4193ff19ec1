#include "core/machine/model.h"

#include <algorithm>

namespace sturdy {
namespace {

std::unique_ptr<Trainer> make_trainer(const Space& space, const Response& response,
                                      const Indices& rows, const Hints& hints, const LossSpec& loss,
                                      const Settings& settings, const Runtime& runtime) {
  const Doubles y = machine_targets(response, rows);
  const Doubles weights = gather(response.weights, rows);
  if (hints.guide) return guided_trainer(space, y, weights, loss, settings, *hints.guide);
  return response.classes == 0
             ? regression_trainer(space, y, weights, hints.predictors, loss, settings, runtime)
             : classification_trainer(space, y, weights, loss, settings);
}

// values(m, rows) gives a value for each of machine m's rows.
template <typename Values>
Doubles lowest_by_row(const Response& response, const Values& values) {
  const std::vector<Indices> rows = machine_rows(response);
  Doubles lowest(response.y.size(), kInfinity);
  for (Index m = 0; m < size_of(rows); ++m) {
    const Doubles own = values(m, rows[m]);
    for (Index k = 0; k < size_of(own); ++k)
      lowest[rows[m][k]] = std::min(lowest[rows[m][k]], own[k]);
  }
  return lowest;
}

}  // namespace

std::vector<Model> train(const Space& space, const Response& response, const LossSpec& loss,
                         const Doubles& costs, const Settings& settings, const Runtime& runtime,
                         const Hints& hints) {
  const std::vector<Indices> rows = machine_rows(response);
  std::vector<Model> models(costs.size(), Model(rows.size()));
  const auto train_machine = [&](Index m) {
    const std::unique_ptr<Space> part = rows.size() > 1 ? space.subset(rows[m]) : nullptr;
    std::unique_ptr<Trainer> trainer;
    for (Index c = 0; c < size_of(costs); ++c) {
      // A robust loss would follow one local minimum along the path, and a single fit find another.
      if (!trainer || !trainer->is_convex()) {
        trainer =
            make_trainer(part ? *part : space, response, rows[m], hints, loss, settings, runtime);
      } else {
        trainer->rescale_costs(costs[c] / costs[c - 1]);
      }
      models[c][m] = trainer->fit(costs[c]);
    }
  };

  // Many machines are best given a thread each, and a few large ones all the threads in turn.
  const auto work = [](const Indices& of) {
    return 100.0 * static_cast<double>(of.size() * of.size());
  };
  double total = 0;
  for (const Indices& of : rows) total += work(of);
  Indices small;
  for (Index m = 0; m < size_of(rows); ++m) {
    if (work(rows[m]) > total / 8) {
      runtime.with_threads_ready(work(rows[m]), [&] { train_machine(m); });
    } else {
      small.push_back(m);
    }
  }
  runtime.parallel_for(size_of(small), total, [&](Index k) { train_machine(small[k]); });
  return models;
}

Doubles row_trust(const Model& model, const Response& response) {
  return lowest_by_row(response, [&](Index m, const Indices& /*rows*/) { return model[m].trust; });
}

Doubles row_margins(const Model& model, const Response& response) {
  return lowest_by_row(response, [&](Index m, const Indices& rows) {
    Doubles margins = machine_targets(response, rows);
    for (Index k = 0; k < size_of(rows); ++k) margins[k] *= model[m].decision[k];
    return margins;
  });
}

}  // namespace sturdy
