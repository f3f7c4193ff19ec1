#include "core/twin/objective.h"

#include <numeric>

namespace sturdy::twin {
namespace {

// f^2 / 2 up to `reach`. Its slope then falls to zero at twice that.
LossPoint proximity(double f, double reach) {
  const double size = std::abs(f);
  if (size <= reach) return {f * f / 2, f, 1, 1};
  const double left = std::max(2 * reach - size, 0.0);
  return {reach * reach - left * left / 2, std::copysign(left, f), left > 0 ? -1.0 : 0.0, 1};
}

double largest_curvature(const Loss& loss) {
  double largest = 0;
  for (int step = -400; step <= 200; ++step) {
    const double z = std::exp2(step / 16.0);
    largest = std::max({largest, std::abs(loss.at(z).curvature), std::abs(loss.at(-z).curvature)});
  }
  return largest;
}

}  // namespace

Objective::Objective(const Model& model, const Cases& cases, const Indices& features, double lambda,
                     const Runtime& runtime)
    : model_(model),
      runtime_(runtime),
      block_(make_block(model.x, cases.rows, features)),
      width_(kFirstSlope + size_of(features)),
      lambda_(lambda),
      row_values_{block_->row_vector(), block_->row_vector()},
      row_slopes_(row_values_) {
  const double total = cases.total_weight();
  points_.reserve(cases.size() * (model.classification ? 1 : 2));
  for (int i = 0; i < cases.size(); ++i) {
    const double weight = cases.weights[i] / total;
    if (model.classification) {
      points_.push_back({i, cases.y[i] > 0 ? 0 : 1, 0, weight});
    } else {
      points_.push_back({i, 0, cases.y[i] + model.epsilon[0], weight});
      points_.push_back({i, 1, cases.y[i] - model.epsilon[1], weight});
    }
  }
  loss_curvatures_.resize(points_.size());
  proximity_curvatures_.resize(points_.size());
  for (Index plane = 0; plane < 2; ++plane) {
    penalties_.insert(penalties_.end(), kFirstSlope, model.penalised_intercept ? lambda : 0);
    penalties_.insert(penalties_.end(), features.size(), lambda);
    norms_.push_back(model.classification ? 1 : model.half_gap());
    norms_.push_back(1);
    for (const Index k : features) norms_.push_back(model.norms[k]);
  }
}

double Objective::penalty(const Doubles& coef) const {
  double sum = 0;
  for (Index j = 0; j < size(); ++j) sum += penalties_[j] * std::abs(coef[j]);
  return sum;
}

double Objective::smooth(const Doubles& coef) {
  runtime_.check_interrupt();
  coef_ = coef;
  double value = 0;
  for (Index plane = 0; plane < 2; ++plane) {
    const double* own = &coef[plane * width_];
    block_->multiply(own + kIntercept, row_values_[plane]);
    std::fill(row_slopes_[plane].begin(), row_slopes_[plane].end(), 0.0);
    for (Index j = kFirstSlope; j < width_; ++j) value += model_.ridge / 2 * own[j] * own[j];
  }
  eta_slopes_ = {};
  const Both<double> eta{coef[kEta], coef[width_ + kEta]};
  constexpr Index kBatch = 256;
  double margins[kBatch];
  LossPoint losses[kBatch];
  for (Index first = 0; first < size_of(points_); first += kBatch) {
    const Index count = std::min(kBatch, size_of(points_) - first);
    for (Index i = 0; i < count; ++i) {
      const Point& p = points_[first + i];
      const double sum = row_values_[0][p.row] + row_values_[1][p.row] + (eta[0] + eta[1]) * p.t;
      margins[i] = 1 - (1 - 2 * p.side) * sum;
    }
    model_.loss->evaluate(margins, count, losses);
    for (Index i = 0; i < count; ++i) {
      const Point& p = points_[first + i];
      const LossPoint near =
          proximity(row_values_[p.side][p.row] + eta[p.side] * p.t, model_.reach);
      const double c1 = model_.c1 * p.weight;
      const double c2 = model_.c2 * p.weight;
      value += c1 * near.value + c2 * losses[i].value;
      const double shared = (2 * p.side - 1) * c2 * losses[i].slope;
      const double own = shared + c1 * near.slope;
      row_slopes_[p.side][p.row] += own;
      row_slopes_[1 - p.side][p.row] += shared;
      eta_slopes_[p.side] += own * p.t;
      eta_slopes_[1 - p.side] += shared * p.t;
      loss_curvatures_[first + i] = c2 * losses[i].curvature;
      proximity_curvatures_[first + i] = c1 * near.curvature;
    }
  }
  return value;
}

Doubles Objective::gradient() const {
  Doubles out(size());
  for (Index plane = 0; plane < 2; ++plane) {
    const Index start = plane * width_;
    out[start + kEta] = eta_slopes_[plane];
    block_->add_products(row_slopes_[plane], &out[start + kIntercept]);
    for (Index j = start + kFirstSlope; j < start + width_; ++j) out[j] += model_.ridge * coef_[j];
  }
  return out;
}

Doubles Objective::moments(const Doubles& curvatures, Gram& last) const {
  Doubles out(width_ * width_);
  Doubles weights = block_->row_vector();
  Doubles times_t = weights;
  for (Index i = 0; i < size_of(points_); ++i) {
    const Point& p = points_[i];
    weights[p.row] += curvatures[i];
    times_t[p.row] += curvatures[i] * p.t;
    out[0] += curvatures[i] * p.t * p.t;
  }
  block_->add_products(times_t, &out[kIntercept]);
  if (weights != last.weights) last = {weights, block_->gram(weights, runtime_)};
  for (Index a = kIntercept; a < width_; ++a) {
    out[a * width_] = out[a];
    std::copy_n(&last.values[(a - 1) * (width_ - 1)], width_ - 1, &out[a * width_ + kIntercept]);
  }
  return out;
}

Doubles Objective::hessian(double concavity) const {
  Doubles curvatures = loss_curvatures_;
  for (double& curvature : curvatures) curvature *= curvature < 0 ? concavity : 1;
  Gram gram;
  const Doubles shared = moments(curvatures, gram);
  Doubles out(size() * size());
  for (int plane = 0; plane < 2; ++plane) {
    for (Index i = 0; i < size_of(points_); ++i) {
      curvatures[i] = points_[i].side == plane ? std::max(proximity_curvatures_[i], 0.0) : 0;
    }
    const Doubles own = moments(curvatures, gram);
    for (Index a = 0; a < width_; ++a) {
      double* row = &out[(plane * width_ + a) * size()];
      std::copy_n(&shared[a * width_], width_, row + (1 - plane) * width_);
      row += plane * width_;
      for (Index b = 0; b < width_; ++b) row[b] = shared[a * width_ + b] + own[a * width_ + b];
      if (a >= kFirstSlope) row[a] += model_.ridge;
    }
  }
  return out;
}

// By power iteration on the points' second moments, which approaches the top eigenvalue from below.
double Objective::lipschitz() const {
  constexpr int kRounds = 50;
  constexpr double kMargin = 1.05;
  Doubles direction(width_);
  for (Index j = 0; j < width_; ++j) direction[j] = std::cos(static_cast<double>(j));
  Doubles values = block_->row_vector();
  double top = 0;
  for (int round = 0; round < kRounds; ++round) {
    runtime_.check_interrupt();
    block_->multiply(&direction[kIntercept], values);
    Doubles weighted = block_->row_vector();
    Doubles image(width_);
    for (const Point& p : points_) {
      const double f = p.weight * (values[p.row] + direction[kEta] * p.t);
      weighted[p.row] += f;
      image[kEta] += f * p.t;
    }
    block_->add_products(weighted, &image[kIntercept]);
    top = std::sqrt(std::inner_product(image.begin(), image.end(), image.begin(), 0.0));
    for (Index j = 0; j < width_; ++j) direction[j] = image[j] / top;
  }
  return kMargin * top * (model_.c1 + 2 * model_.c2 * largest_curvature(*model_.loss)) +
         model_.ridge;
}

double Objective::violation(const Doubles& coef, const Doubles& gradient) const {
  // Keeps the measure finite as lambda goes to zero.
  const double floor = 1e-3 * model_.c2;
  double worst = 0;
  for (Index j = 0; j < size(); ++j) {
    const double breach = coef[j] == 0
                              ? std::abs(gradient[j]) - penalties_[j]
                              : std::abs(gradient[j] + std::copysign(penalties_[j], coef[j]));
    if (std::isnan(breach)) return kInfinity;
    worst =
        std::max(worst, breach / (std::min(lambda_, model_.c2 * norms_[j]) + floor * norms_[j]));
  }
  return worst;
}

}  // namespace sturdy::twin
