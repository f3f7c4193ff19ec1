#include "core/learn/learned_model.h"

#include <chrono>
#include <cstdio>
#include <numeric>

#include "core/data/statistics.h"
#include "core/knob.h"
#include "core/learn/held_out.h"
#include "core/linear/nystrom_basis.h"
#include "core/machine/basis_space.h"
#include "core/machine/kernel_space.h"

namespace sturdy {
namespace {

Guide guide_from(const Lesson& lesson, const Response& response, Scaling scaling) {
  if (response.classes > 0) return {{true}};
  const Noise& noise = lesson.noise;
  Moments frame{lesson.center, noise.unit};
  if (scaling == Scaling::kNone) frame = {0, 1};
  if (scaling == Scaling::kSd) frame = weighted_moments(response.y, response.weights);
  const double scale = frame.sd > 0 ? frame.sd : 1;
  return {{false, noise.unit / scale, noise.spread / scale, knob("F_REACH", 1) * noise.reach / scale}, frame.mean, scale};
}

// The cost at which the loss pulls as hard, on average, as the likelihood that the kernel was
// learnt under.
double matching_cost(const Lesson& lesson, const Guide& guide, LossSpec spec) {
  const LossPtr loss = make_loss(spec, guide.context);
  const bool classes = guide.context.classification;
  const double typical = classes ? 0.7 : guide.context.spread;
  double squares = 0;
  double pulls = 0;
  for (int k = classes ? 1 : -12; k <= 12; ++k) {
    const double v = typical * k / 4;
    const double density = std::exp(-k * k / 32.0);
    squares += density * v * v;
    pulls += density * v * loss->at(v).slope;
  }
  return (classes ? knob("F_CLS", 0.5) : knob("F_REG", 1)) * lesson.signal * squares / pulls / lesson.sites.unit;
}

Candidates landmark_candidates(const Sites& sites, const Doubles& weights, Index rank) {
  Candidates candidates{sites.first_row, Doubles(sites.size())};
  for (Index row = 0; row < size_of(weights); ++row) candidates.weights[sites.of_row[row]] += weights[row];
  const Index count = std::min(sites.size(), 5 * rank + 5000);
  candidates.rows.resize(count);
  candidates.weights.resize(count);
  return candidates;
}

}  // namespace

LearnedModel train_learned(const Features& x, const Response& response, const LossSpec& loss,
                           const Doubles& costs, const Settings& given,
                           const LearningRequest& request, const Runtime& runtime) {
  auto now = [] { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); };
  const double t0 = now();
  Settings settings = given;
  settings.tolerance = knob("F_TOL", settings.tolerance);
  const Lesson lesson = learn_kernel(x, request.variables, response, runtime, request.progress);
  const double t1 = now();
  const Guide guide = guide_from(lesson, response, settings.scaling);
  LearnedModel learned{lesson.mixture};
  learned.cost = costs.empty() ? matching_cost(lesson, guide, loss) : costs[0];
  Response trusted = response;
  LossSpec spec = loss;
  if (response.classes == 0 && (knob("F_TRUST", 0) > 0 || !make_loss(spec, guide.context)->is_convex())) {
    learned.trust = lesson.noise.trust;
    for (Index i = 0; i < x.rows; ++i) {
      trusted.weights[i] *= learned.trust[i];
      if (trusted.weights[i] == 0) trusted.y[i] = lesson.center;
    }
  }
  learned.rank = request.rank;
  auto matrix = mixture_matrix(lesson.mixture, x, x, runtime);
  const std::unique_ptr<Space> space =
      learned.rank == 0
          ? kernel_space(std::move(matrix), settings.megabytes)
          : basis_space(nystrom_basis(std::move(matrix), landmark_candidates(lesson.sites, trusted.weights, learned.rank), learned.rank));
  learned.models = train(*space, trusted, loss, costs.empty() ? Doubles{learned.cost} : costs,
                         settings, runtime, {{}, guide});
  const double t2 = now();
  if (learned.models.size() == 1) {
    learned.held_out = hold_out(lesson, trusted, guide, learned.models[0], learned.cost, learned.rank, runtime);
  }
  if (knob("L_TRACE", 0) != 0) fprintf(stderr, "learn %.3f train %.3f (%g its) hold %.3f cost %g\n", t1 - t0, t2 - t1, learned.models[0][0].status.iterations, now() - t2, learned.cost);
  return learned;
}

}  // namespace sturdy
