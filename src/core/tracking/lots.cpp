#include "core/tracking/lots.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace sturdy::tracking {
namespace {

// A change of one stock's trade.
struct Step {
  Index stock;
  double lots;
  double value;
  double spending;
  double loss;  // The rise in half the variance.
};

class LotSearch {
 public:
  explicit LotSearch(const LotProblem& problem)
      : problem_(problem), lots_(problem.wanted.size()), cash_(problem.cash) {
    for (Index i = 0; i < lots_.size(); ++i) {
      lots_[i] = nearest_allowed(i, problem.wanted[i]);
      cash_ -= spending(i, lots_[i]);
    }
    slopes_ = times(problem.covariance, (lots_ - problem.wanted).cwiseProduct(problem.lot_values));
  }

  const Vector& lots() const { return lots_; }

  // Takes the step that loses least for the cash that it raises. False if none is needed or left.
  bool raise_cash() {
    if (cash_ >= 0) return false;
    // A shortfall of many lots is closed in strides, each a small share of what is missing.
    const double stride = -cash_ / static_cast<double>(2 * lots_.size());
    std::vector<Step> sales;
    for (Index i = 0; i < lots_.size(); ++i) {
      add_step(i, -std::ceil(stride / problem_.lot_values[i]), sales);
    }
    if (sales.empty()) return false;
    const auto rate = [&](const Step& step) {
      return step.loss / std::min(-step.spending, -cash_);
    };
    take(*std::min_element(sales.begin(), sales.end(),
                           [&](const Step& a, const Step& b) { return rate(a) < rate(b); }));
    return true;
  }

  // Takes the best step, or pair of steps, that the cash allows. False if none lowers the variance.
  bool improve() {
    std::vector<Step> steps;
    for (Index i = 0; i < lots_.size(); ++i) {
      add_step(i, 1, steps);
      add_step(i, -1, steps);
      // Where a lot is worth little, single ones would take too long.
      const double best = -slopes_[i] / (problem_.covariance(i, i) * problem_.lot_values[i]);
      const double affordable = cash_ / (problem_.lot_values[i] * (1 + problem_.costs[i]));
      const double stride = std::trunc(std::min(best, std::max(affordable, 0.0)));
      if (std::abs(stride) > 1) add_step(i, stride, steps);
    }
    const Vector misses = (lots_ - problem_.wanted).cwiseProduct(problem_.lot_values);
    // Smaller gains would not show in the tracking error.
    double least = -1e-4 * misses.dot(slopes_);
    std::vector<Step> chosen;
    for (auto a = steps.begin(); a != steps.end(); ++a) {
      if (a->loss < least && a->spending <= cash_) {
        least = a->loss;
        chosen = {*a};
      }
      for (auto b = steps.begin(); b != a && b->stock != a->stock; ++b) {
        const double loss =
            a->loss + b->loss + a->value * b->value * problem_.covariance(b->stock, a->stock);
        if (loss < least && a->spending + b->spending <= cash_) {
          least = loss;
          chosen = {*a, *b};
        }
      }
    }
    for (const Step& step : chosen) take(step);
    return !chosen.empty();
  }

 private:
  bool allowed(Index i, double lots) const {
    return lots >= problem_.lowest[i] && lots <= problem_.highest[i] &&
           (lots == 0 || std::abs(lots) >= problem_.least_size[i]);
  }

  // No trade, if none is allowed.
  double nearest_allowed(Index i, double wanted) const {
    const double inside =
        std::max(std::min(std::round(wanted), problem_.highest[i]), problem_.lowest[i]);
    double nearest = 0;
    double distance = kInfinity;
    for (const double lots : {0.0, inside, problem_.least_size[i], -problem_.least_size[i]}) {
      if (allowed(i, lots) && std::abs(lots - wanted) < distance) {
        nearest = lots;
        distance = std::abs(lots - wanted);
      }
    }
    return nearest;
  }

  double spending(Index i, double lots) const {
    return (lots + problem_.costs[i] * std::abs(lots)) * problem_.lot_values[i];
  }

  // Goes on past the trades that are too small.
  void add_step(Index i, double change, std::vector<Step>& steps) const {
    double lots = std::max(lots_[i] + change, problem_.lowest[i]);
    if (std::abs(lots) < problem_.least_size[i]) {
      lots = lots * change > 0 ? std::copysign(problem_.least_size[i], change) : 0;
    }
    if (!allowed(i, lots) || (lots - lots_[i]) * change <= 0) return;
    const double value = (lots - lots_[i]) * problem_.lot_values[i];
    steps.push_back({i, lots, value, spending(i, lots) - spending(i, lots_[i]),
                     value * (slopes_[i] + value * problem_.covariance(i, i) / 2)});
  }

  void take(const Step& step) {
    lots_[step.stock] = step.lots;
    cash_ -= step.spending;
    slopes_ += step.value * problem_.covariance.col(step.stock);
  }

  const LotProblem& problem_;
  Vector lots_;
  double cash_;
  Vector slopes_;
};

}  // namespace

Vector round_to_lots(const LotProblem& problem, const Runtime& runtime) {
  LotSearch search(problem);
  while (search.raise_cash()) runtime.check_interrupt();
  while (search.improve()) runtime.check_interrupt();
  return search.lots();
}

}  // namespace sturdy::tracking
