#include "core/twin/selection.h"

#include "core/data/statistics.h"

namespace sturdy::twin {
namespace {

// What a row costs to score, in multiply-adds.
constexpr double kScoreWork = 500;

double log_choose(double total, double count) {
  double sum = 0;
  for (Index i = 0; i < static_cast<Index>(count); ++i) {
    sum += std::log((total - static_cast<double>(i)) / static_cast<double>(i + 1));
  }
  return sum;
}

}  // namespace

Selection::Selection(const Model& model, const Response& response, const std::vector<Split>& splits,
                     Rule rule, const Runtime& runtime)
    : model_(model), response_(response), splits_(splits), rule_(rule), runtime_(runtime) {
  for (Index m = 0; m < size_of(splits); ++m) {
    if (splits[m].fold == kNoFold) {
      folds_of_.emplace_back();
    } else {
      folds_of_[splits[m].pair].push_back(m);
    }
  }
}

// In the order of the pair's cases, which each fold's keep.
Doubles Selection::own_held_out_values(const Step& step, Index pair) const {
  const Cases& cases = splits_[pair].training;
  // All that would vary is the intercept, which calibration must not take for a ranking.
  if (model_.classification && step.planes[pair].features.empty()) {
    return values_at(model_, step.planes[pair], cases.rows);
  }
  if (folds_of_[pair].empty()) return values_if_left_out(model_, step.planes[pair], cases);
  Doubles values(cases.size());
  for (const Index m : folds_of_[pair]) {
    const Doubles part = values_at(model_, step.planes[m], splits_[m].held_out.rows);
    Index next = 0;
    for (Index i = 0; i < cases.size(); ++i) {
      if (response_.folds[cases.rows[i]] == splits_[m].fold) values[i] = part[next++];
    }
  }
  return values;
}

Doubles Selection::held_out_values(const Step& step, Index pair) const {
  Doubles values = values_at(model_, step.planes[pair], sequence(model_.x.rows));
  const Doubles own = own_held_out_values(step, pair);
  for (Index i = 0; i < size_of(own); ++i) values[splits_[pair].training.rows[i]] = own[i];
  return values;
}

void Selection::score(Step& step) const {
  const Index folds = response_.fold_count();
  step.sigmoids.resize(pairs());
  if (rule_ == Rule::kLast && !model_.classification) return;
  std::vector<Doubles> errors(pairs());
  Doubles deviances(pairs());
  const double work = kScoreWork * static_cast<double>(model_.x.rows * pairs());
  runtime_.parallel_for(pairs(), work, [&](Index pair) {
    const Cases& cases = splits_[pair].training;
    const Doubles values = own_held_out_values(step, pair);
    if (model_.classification) step.sigmoids[pair] = calibrate(model_, values, cases);
    if (folds > 0) errors[pair] = bounded_errors(model_, values, cases, step.sigmoids[pair]);
    if (rule_ == Rule::kBic) deviances[pair] = deviance(model_, values, cases, step.sigmoids[pair]);
  });
  if (rule_ == Rule::kBic) step.bic = bic(deviances, step.features);
  if (folds == 0) return;
  Doubles means(folds);
  Doubles weights(folds);
  for (Index pair = 0; pair < pairs(); ++pair) {
    const Cases& cases = splits_[pair].training;
    for (Index i = 0; i < cases.size(); ++i) {
      means[response_.folds[cases.rows[i]]] += cases.weights[i] * errors[pair][i];
      weights[response_.folds[cases.rows[i]]] += cases.weights[i];
    }
  }
  for (Index fold = 0; fold < folds; ++fold) {
    if (weights[fold] > 0) means[fold] /= weights[fold];
  }
  const Moments moments = weighted_moments(means, weights);
  step.cv_error = moments.mean;
  step.cv_standard_error =
      moments.sd / std::sqrt(static_cast<double>(std::max<Index>(folds - 1, 1)));
}

// The extended criterion, which also charges for the choice of the features. The deviances are of
// held-out values, and so hold a charge of 2 for each feature already.
double Selection::bic(const Doubles& deviances, Index count) const {
  const double sum = std::accumulate(deviances.begin(), deviances.end(), 0.0);
  double weight = 0;
  for (Index pair = 0; pair < pairs(); ++pair) weight += splits_[pair].training.total_weight();
  const double size = model_.rows_per_weight *
                      std::accumulate(response_.weights.begin(), response_.weights.end(), 0.0);
  const auto features = static_cast<double>(count);
  // Near interpolation the residuals no longer measure the error.
  if (features > size / 2) return kInfinity;
  return size * sum / weight + features * std::max(std::log(size) - 2, 0.0) +
         log_choose(static_cast<double>(model_.x.columns), features);
}

Index Selection::choose(const std::vector<Step>& steps) const {
  if (rule_ == Rule::kLast) return size_of(steps) - 1;
  const auto best = std::min_element(steps.begin(), steps.end(), [&](const Step& a, const Step& b) {
    return a.score(rule_) < b.score(rule_);
  });
  if (rule_ != Rule::kOneStandardError) return best - steps.begin();
  const double limit = best->cv_error + best->cv_standard_error;
  const auto is_near = [&](const Step& step) { return step.cv_error <= limit; };
  return std::find_if(steps.begin(), best, is_near) - steps.begin();
}

}  // namespace sturdy::twin
