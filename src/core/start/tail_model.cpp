#include "core/start/tail_model.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "core/vectors.h"

namespace sturdy {
namespace {

constexpr double kEdgeSteepness = 3;
constexpr double kRidge = 2;
constexpr double kWhiteningRidge = 0.02;
// The likelihood that any label has anywhere.
constexpr double kFloor = 0.01;

double logistic(double value) {
  constexpr double kSaturated = 12;
  return value < -kSaturated ? 0 : 1 / (1 + std::exp(-value));
}

struct Mixture {
  double fit, lower, upper;  // the logistic likelihood, and the shares of the two tails
  double positive;           // the label as 0 or 1

  Mixture(const Doubles& parameters, double score, double label)
      : fit(logistic(label * score)),
        lower(logistic(kEdgeSteepness * (parameters[parameters.size() - 2] - score))),
        upper(logistic(kEdgeSteepness * (score - parameters.back()))),
        positive(label > 0 ? 1 : 0) {}

  double middle() const { return (1 - lower) * (1 - upper); }
  double below_upper() const { return (1 - lower) * fit + lower * positive; }
  double likelihood() const {
    return kFloor + (1 - upper) * below_upper() + upper * (1 - positive);
  }
};

}  // namespace

Doubles LabelledRows::times(const Doubles& slopes) const {
  Doubles scores(size());
  const Eigen::Map<const Eigen::MatrixXd> matrix(x.data(), size(), columns);
  view(scores).noalias() = matrix * view(slopes).head(columns);
  return scores;
}

Doubles LabelledRows::transposed_times(const Doubles& values) const {
  Doubles weighted = values;
  view(weighted).array() *= view(weights).array();
  Doubles sums(columns);
  const Eigen::Map<const Eigen::MatrixXd> matrix(x.data(), size(), columns);
  for (Index k = 0; k < columns; ++k) sums[k] = matrix.col(k).dot(view(weighted));
  return sums;
}

TailModel::TailModel(const LabelledRows& rows)
    : rows_(rows), total_weight_(view(rows.weights).sum()) {
  Doubles gram;
  for (Index k = 0; k < rows.columns; ++k) {
    const auto first = rows.x.begin() + k * rows.size();
    Doubles column = rows.transposed_times({first, first + rows.size()});
    if (k > 0) column[k] += kWhiteningRidge * total_weight_;
    gram.insert(gram.end(), column.begin(), column.end());
  }
  gram_.factor_with_lift(std::move(gram), rows.columns);
}

Doubles TailModel::regress(const Doubles& values) const {
  return gram_.solve(rows_.transposed_times(values));
}

double TailModel::reversal(const Doubles& parameters, double score, double label) {
  const Mixture at(parameters, score, label);
  return 1 - (kFloor + at.middle() * at.fit) / at.likelihood();
}

double TailModel::evaluate(const Doubles& parameters, Doubles& gradient) const {
  Doubles pulls = rows_.times(parameters);
  double loss = 0;
  double lower_pull = 0;
  double upper_pull = 0;
  for (Index i = 0; i < rows_.size(); ++i) {
    const Mixture at(parameters, pulls[i], rows_.y[i]);
    const double likelihood = at.likelihood();
    const double edge = kEdgeSteepness / likelihood;
    const double lower = edge * at.lower * at.middle() * (at.positive - at.fit);
    const double upper = edge * at.upper * (1 - at.upper) * (1 - at.positive - at.below_upper());
    pulls[i] = lower - upper - at.middle() * rows_.y[i] * at.fit * (1 - at.fit) / likelihood;
    loss -= rows_.weights[i] * std::log(likelihood);
    lower_pull -= rows_.weights[i] * lower;
    upper_pull += rows_.weights[i] * upper;
  }
  gradient = rows_.transposed_times(pulls);
  for (Index k = 1; k < rows_.columns; ++k) {
    loss += kRidge * parameters[k] * parameters[k] / 2;
    gradient[k] += kRidge * parameters[k];
  }
  gradient.insert(gradient.end(), {lower_pull, upper_pull});
  return loss;
}

Doubles TailModel::precondition(const Doubles& gradient) const {
  Doubles step = gram_.solve({gradient.begin(), gradient.end() - 2});
  step.insert(step.end(),
              {gradient[rows_.columns] / total_weight_, gradient.back() / total_weight_});
  return step;
}

// Limited-memory BFGS, in the metric of the whitened columns.
TailModel::Fit TailModel::improve(Doubles start, int steps) const {
  constexpr std::size_t kMemory = 6;
  constexpr double kEnoughGain = 0.01;
  struct Pair {
    Doubles move, change;
    double product, factor;
  };
  std::deque<Pair> pairs;  // the newest first
  Doubles gradient;
  Fit fit{std::move(start)};
  fit.loss = evaluate(fit.parameters, gradient);
  double stretch = 4;
  for (int step = 0; step < steps; ++step) {
    Doubles move = gradient;
    for (Pair& pair : pairs) {
      pair.factor = view(pair.move).dot(view(move)) / pair.product;
      view(move) -= pair.factor * view(pair.change);
    }
    move = precondition(move);
    view(move) *= stretch;
    for (auto pair = pairs.rbegin(); pair != pairs.rend(); ++pair) {
      view(move) +=
          (pair->factor - view(pair->change).dot(view(move)) / pair->product) * view(pair->move);
    }
    view(move) *= -1;

    Fit next = fit;
    Doubles change;
    for (;; view(move) /= 3) {
      const double expected = -view(gradient).dot(view(move));
      if (!(expected > kEnoughGain)) return fit;
      view(next.parameters) = view(fit.parameters) + view(move);
      next.loss = evaluate(next.parameters, change);
      if (next.loss < fit.loss - 1e-3 * expected) break;
    }
    fit = std::move(next);
    std::swap(gradient, change);
    view(change) = view(gradient) - view(change);
    const double product = view(move).dot(view(change));
    if (!(product > 0)) continue;
    stretch = product / view(change).dot(view(precondition(change)));
    if (pairs.size() == kMemory) pairs.pop_back();
    pairs.push_front({std::move(move), std::move(change), product, 0});
  }
  return fit;
}

}  // namespace sturdy
