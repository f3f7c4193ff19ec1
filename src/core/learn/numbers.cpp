#include "core/learn/numbers.h"

#include <utility>

namespace sturdy {

Numbers::Numbers(const Features& x, const Response& response, const Sites& sites, Indices rows,
                 Observations& machine, const Runtime& runtime)
    : evidence_(sites.evidence),
      rows_(std::move(rows)),
      y_(gather(response.y, rows_)),
      machine_(machine),
      foreteller_(x, rows_, false, runtime),
      weights_(x.rows) {
  judge(Doubles(y_.size(), weighted_quantile(y_, gather(evidence_, rows_), 0.5)), false);
}

double Numbers::fit(const Job& job, double variance, Block& block) const {
  job.machine->for_each(job.group, [&](Observation& own) {
    own.precision = weights_[own.row] / variance;
    own.target = own.precision > 0 ? (own.y - moments_.mean) / moments_.sd : 0;
  });
  job.machine->fit(job.group, block);
  double slope = 0;
  job.machine->for_each(job.group, [&](const Observation& own) {
    const double residual = own.target - own.fitted.mean;
    slope += own.precision * (residual * residual + own.fitted.variance) - weights_[own.row];
  });
  return slope / 2;
}

void Numbers::sweep(Blocks& blocks, Index size, double variance) const {
  const std::vector<Job> jobs = blocks.cut(machine_, size);
  blocks.run(jobs, [&](Index j, Block& block) { fit(jobs[j], variance, block); });
}

void Numbers::judge(bool wary) {
  Doubles fitted(weights_.size());
  for (const Observation& own : machine_.all()) {
    fitted[own.row] = moments_.mean + moments_.sd * own.held_out.mean;
  }
  judge(gather(fitted, rows_), wary);
}

void Numbers::judge(const Doubles& fitted, bool wary) {
  Doubles weights = gather(evidence_, rows_);
  noise_ = judge_residuals(y_, fitted, weights, &foreteller_);
  const Doubles& trust = wary ? noise_.wary_trust : noise_.trust;
  for (Index i = 0; i < size_of(rows_); ++i) {
    weights[i] *= trust[i];
    weights_[rows_[i]] = weights[i];
  }
  moments_ = weighted_moments(y_, weights);
  if (!(moments_.sd > 0)) moments_.sd = 1;
}

}  // namespace sturdy
