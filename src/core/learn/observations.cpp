#include "core/learn/observations.h"

#include <algorithm>

namespace sturdy {
namespace {

// A belief after seeing targets of this total precision and precision-weighted sum.
Belief updated(const Belief& prior, double precision, double sum) {
  const double variance = 1 / (1 / prior.variance + std::max(precision, 0.0));
  return {prior.mean + variance * (sum - precision * prior.mean), variance};
}

}  // namespace

Observations::Observations(const Sites& sites, const Indices& rows, const Doubles& y)
    : table_(sites) {
  all_.reserve(rows.size());
  for (Index i = 0; i < size_of(rows); ++i) all_.push_back({rows[i], y[i]});
  std::sort(all_.begin(), all_.end(), [&](const Observation& a, const Observation& b) {
    return std::tie(sites.of_row[a.row], a.y, a.row) < std::tie(sites.of_row[b.row], b.y, b.row);
  });
  for (Index i = 0; i < size_of(all_); ++i) {
    const Index site = sites.of_row[all_[i].row];
    if (!sites_.empty() && site == sites_.back()) continue;
    sites_.push_back(site);
    starts_.push_back(i);
  }
  starts_.push_back(size_of(all_));
}

Observations::Observations(const Observations& whole, const Indices& group)
    : table_(whole.table_), sites_(gather(whole.sites_, group)), starts_{0} {
  for (const Index at : group) {
    all_.insert(all_.end(), whole.all_.begin() + whole.starts_[at],
                whole.all_.begin() + whole.starts_[at + 1]);
    starts_.push_back(size_of(all_));
  }
}

void Observations::fit(const Indices& group, Block& block) {
  Doubles precisions(group.size());
  Doubles targets(group.size());
  for (Index k = 0; k < size_of(group); ++k) {
    for (Index i = starts_[group[k]]; i < starts_[group[k] + 1]; ++i) {
      precisions[k] += all_[i].precision;
      targets[k] += all_[i].precision * all_[i].target;
    }
    if (precisions[k] > 0) targets[k] /= precisions[k];
  }
  const std::vector<Belief> beliefs = block.fit(targets, precisions);
  for (Index k = 0; k < size_of(group); ++k) {
    const double sum = precisions[k] * targets[k];
    const Belief fitted = updated(beliefs[k], precisions[k], sum);
    for (Index i = starts_[group[k]]; i < starts_[group[k] + 1]; ++i) {
      Observation& own = all_[i];
      own.fitted = fitted;
      const double held = table_.held_share(own.row) * own.precision;
      own.held_out = table_.replicated
                         ? updated(beliefs[k], precisions[k] - held, sum - held * own.target)
                         : beliefs[k];
    }
  }
}

}  // namespace sturdy
