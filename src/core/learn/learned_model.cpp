#include "core/learn/learned_model.h"

#include "core/learn/finisher.h"
#include "core/learn/guide.h"
#include "core/linear/nystrom_basis.h"
#include "core/machine/basis_space.h"
#include "core/machine/kernel_space.h"

namespace sturdy {
namespace {

// Landmarks cost their square for each row, and this many take about as long as boosting does.
constexpr Index kUsualRank = 2000;
// The multiply-adds of a product with the kernel at which an exact fit takes about 15 seconds on
// two cores.
constexpr double kMostExactWork = 2e11;
// The sites on which a classifier's cost is chosen. Their held-out values are exact.
constexpr Index kSelectionSites = 1536;
// With more classes, scoring a cost would take longer than all the learning.
constexpr Index kMostSelectionClasses = 40;

// 0 for an exact fit.
Index choose_rank(const KernelMatrix& matrix, const Sites& sites, const Response& response) {
  // Few distinct rows are all landmarks, which is exact and takes time in proportion to the rows.
  if (sites.size() <= kUsualRank && matrix.size() > std::max(kUsualRank, 3 * sites.size())) {
    return sites.size();
  }
  double values = 0;
  for (const Indices& rows : machine_rows(response)) values += std::pow(size_of(rows), 2);
  const bool exact = values * matrix.work() < kMostExactWork || matrix.size() < 5 * kUsualRank;
  return exact ? 0 : std::min(sites.size(), kUsualRank);
}

std::unique_ptr<Space> space_of(std::unique_ptr<KernelMatrix> matrix, const Sites& sites,
                                const Doubles& weights, Index rank, double megabytes) {
  if (rank == 0) return kernel_space(std::move(matrix), megabytes);
  Candidates candidates{sites.first_row, Doubles(sites.size())};
  for (Index row = 0; row < size_of(weights); ++row) {
    candidates.weights[sites.of_row[row]] += weights[row];
  }
  // Enough for the landmarks to be a choice.
  const Index count = std::min(sites.size(), 5 * rank + 1000);
  candidates.rows.resize(count);
  candidates.weights.resize(count);
  return basis_space(nystrom_basis(std::move(matrix), candidates, rank));
}

}  // namespace

LearnedModel train_learned(const Features& x, const Response& response, const Doubles& costs,
                           const Settings& settings, const LearningRequest& request,
                           const Runtime& runtime) {
  const Lesson lesson = learn_kernel(x, request.variables, response, runtime, request.progress);
  const Guide guide = guide_from(lesson, response, settings.scaling);
  LossSpec first = request.losses.at(0);
  const bool robust = response.classes == 0 && !make_loss(first, guide.context)->is_convex();
  Response trusted = response;
  for (Index i = 0; robust && i < x.rows; ++i) {
    trusted.weights[i] *= lesson.noise.trust[i];
    // Its own value could overflow the sums, even at no weight.
    if (trusted.weights[i] == 0) trusted.y[i] = lesson.center;
  }
  const Finisher finisher(lesson, trusted, settings, guide, runtime);
  auto matrix = mixture_matrix(lesson.mixture, x, x, runtime);
  const Index rank = request.rank > 0 ? request.rank : choose_rank(*matrix, lesson.sites, response);

  LearnedModel learned;
  learned.cost = matching_cost(lesson, guide, request.losses[0]);
  // In regression the likelihood is the loss, and a search gains nothing on its cost.
  const bool searches =
      costs.empty() && response.classes > 0 && response.classes <= kMostSelectionClasses;
  const Indices sample =
      searches ? sample_rows(lesson.sites, response, kSelectionSites) : Indices();
  if (searches && size_of(sample) <= 2 * kSelectionSites) {
    learned = finisher.select(*matrix, sample, request.losses);
  }
  if (learned.models.empty() || size_of(sample) < x.rows || rank > 0) {
    const Index loss = learned.loss;
    const auto space =
        space_of(std::move(matrix), lesson.sites, trusted.weights, rank, settings.megabytes);
    learned = finisher.fit(*space, sequence(x.rows), request.losses[loss],
                           costs.empty() ? Doubles{learned.cost} : costs, rank);
    learned.loss = loss;
  }
  learned.mixture = lesson.mixture;
  learned.rank = rank;
  if (robust) learned.trust = lesson.noise.trust;
  return learned;
}

}  // namespace sturdy
