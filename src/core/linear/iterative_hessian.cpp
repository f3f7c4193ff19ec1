#include "core/kernels/kernel_matrix.h"
#include "core/linear/hessian.h"
#include "core/vectors.h"

namespace sturdy {
namespace {

constexpr int kMostSteps = 1000;
constexpr double kLeastForcing = 0.02;

class IterativeHessian final : public Hessian {
 public:
  explicit IterativeHessian(const SparseBasis& basis) : basis_(basis), columns_(basis.columns()) {}

  void refine() override { forcing_ = std::max(forcing_ / 2, kLeastForcing); }

  void update(const Doubles& curvature, double prior) override {
    curvature_ = curvature;
    view(curvature_) = view(curvature_).cwiseMax(0);
    curved_ = nonzero_positions(curvature_);
    prior_ = curved_.empty() ? 1 : prior;
    const Doubles& center = basis_.center();
    diagonal_ = basis_.sum_over(curved_, [&](Index i, double* sums) {
      basis_.entries().for_entries(
          i, [&](Index k, double v) { sums[k] += curvature_[i] * v * (v - 2 * center[k]); });
    });
    const double total = view(curvature_).sum();
    for (Index k = 0; k < columns_; ++k) {
      diagonal_[k] = 1 + std::max(0.0, diagonal_[k] + total * center[k] * center[k]);
    }
    diagonal_.back() = prior_ + total;
  }

  Doubles solve(const Doubles& gradient) const override {
    Doubles solution(gradient.size());
    Doubles residual = gradient;
    Doubles direction(gradient.size());
    const auto scaled = view(residual).cwiseQuotient(view(diagonal_));
    double size = view(residual).dot(scaled);
    const double enough = forcing_ * forcing_ * size;
    double carry = 0;
    for (int step = 0; step < kMostSteps && size > enough; ++step) {
      basis_.runtime().check_interrupt();
      view(direction) = scaled + carry * view(direction);
      const Doubles image = times(direction);
      const double length = size / view(direction).dot(view(image));
      view(solution) += length * view(direction);
      view(residual) -= length * view(image);
      const double last = size;
      size = view(residual).dot(scaled);
      carry = size / last;
    }
    return solution;
  }

 private:
  Doubles times(const Doubles& direction) const {
    const auto slopes = view(direction).head(columns_);
    const double shift = direction.back() - slopes.dot(view(basis_.center()));
    Doubles image = basis_.sum_over(curved_, [&](Index i, double* sums) {
      const double pull = curvature_[i] * (basis_.entries().dot(i, direction.data()) + shift);
      basis_.entries().add_to(i, pull, sums);
      sums[columns_] += pull;
    });
    view(image).head(columns_) += slopes - image.back() * view(basis_.center());
    image.back() += prior_ * direction.back();
    return image;
  }

  const SparseBasis& basis_;
  Index columns_;
  double forcing_ = 0.1;  // the share of the residual that may be left
  double prior_ = 0;
  Doubles curvature_;
  Indices curved_;
  Doubles diagonal_;
};

}  // namespace

std::unique_ptr<Hessian> iterative_hessian(const SparseBasis& basis) {
  return std::make_unique<IterativeHessian>(basis);
}

}  // namespace sturdy
