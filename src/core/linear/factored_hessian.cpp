#include <cmath>
#include <cstdint>

#include "core/algebra/cholesky.h"
#include "core/kernels/kernel_matrix.h"
#include "core/linear/hessian.h"
#include "core/vectors.h"

namespace sturdy {
namespace {

// A row's term is replaced once its weight is off by this share.
constexpr double kStale = 0.25;
// Subtracting terms leaves noise, which matters once a diagonal entry has fallen this many times.
constexpr double kLargestFall = 1e6;

constexpr double kCheapWork = 3e8;

// A fixed number in [0, 1) for each row, evenly spread.
double lot(Index row) {
  return static_cast<double>(static_cast<std::uint32_t>(row + 1) * 2654435769U) * 0x1p-32;
}

class FactoredHessian final : public Hessian {
 public:
  explicit FactoredHessian(const Basis& basis)
      : basis_(basis), size_(basis.columns() + 1), held_(basis.rows()) {
    // Enough rows to pin down every direction, and as many more as are cheap beside a product.
    const auto size = static_cast<double>(size_);
    const double spare = kCheapWork + basis.work() * static_cast<double>(basis.rows()) / 2;
    sample_size_ = 12 * size + spare / basis.gram_work();
  }

  void refine() override {
    sample_size_ *= 2;
    sampled_at_.clear();
  }

  void update(const Doubles& curvature, double prior) override {
    if (is_still_typical(curvature)) return;
    const Doubles wanted = sampled(curvature);
    sampled_at_ = threshold_ > 0 ? curvature : Doubles();
    Indices stale;
    Index used = 0;
    for (Index i = 0; i < basis_.rows(); ++i) {
      used += wanted[i] > 0 ? 1 : 0;
      if (std::abs(wanted[i] - held_[i]) > kStale * wanted[i]) stale.push_back(i);
    }
    if (!gram_.empty() && stale.empty()) return;
    if (gram_.empty() || size_of(stale) >= used || !replace(stale, wanted)) {
      gram_.assign(size_ * size_, 0);
      peaks_.assign(size_, 0);
      held_.assign(held_.size(), 0);
      replace(nonzero_positions(wanted), wanted);
    }
    Doubles system = gram_;
    for (Index k = 0; k + 1 < size_; ++k) system[k * size_ + k] += 1;
    // Where no row has curvature, the intercept is moved as if it were penalised.
    system.back() = used > 0 ? system.back() + prior : 1;
    cholesky_.factor_with_lift(std::move(system), size_);
  }

  Doubles solve(const Doubles& gradient) const override { return cholesky_.solve(gradient); }

 private:
  // A sample is rough anyway, so it serves until the curvature has drifted about as far.
  bool is_still_typical(const Doubles& curvature) const {
    if (sampled_at_.empty()) return false;
    const auto now = view(curvature).array().max(0);
    const auto then = view(sampled_at_).array().max(0);
    const auto sizes = view(basis_.squared_norms()).array() + 1;
    return ((now - then).abs() * sizes).sum() < kStale * (now * sizes).sum();
  }

  // Each row's weight in the matrix. Those whose term is under a threshold are drawn in proportion
  // to it. The threshold and the lots stay, so that most of the sample does too.
  Doubles sampled(const Doubles& curvature) {
    const Doubles& norms = basis_.squared_norms();
    const Index rows = basis_.rows();
    for (int pass = 0; pass < 20; ++pass) {
      double positive = 0;
      double certain = 0;
      double rest = 0;
      for (Index i = 0; i < rows; ++i) {
        const double term = std::max(curvature[i], 0.0) * (1 + norms[i]);
        positive += term > 0 ? 1 : 0;
        certain += term > threshold_ ? 1 : 0;
        rest += term > threshold_ ? 0 : term;
      }
      if (positive <= 1.5 * sample_size_) {
        threshold_ = 0;
        break;
      }
      const double expected = certain + (rest > 0 ? rest / threshold_ : 0);
      if (expected > sample_size_ / 1.5 && expected <= 1.5 * sample_size_) break;
      threshold_ = kInfinity;
      if (certain < sample_size_) threshold_ = rest / (sample_size_ - certain);
    }
    Doubles weights(rows);
    for (Index i = 0; i < rows; ++i) {
      const double least = threshold_ / (1 + norms[i]);
      weights[i] = curvature[i] > lot(i) * least ? std::max(curvature[i], least) : 0;
    }
    return weights;
  }

  // Gives `rows` their wanted weights, and returns whether the result can be trusted.
  bool replace(const Indices& rows, const Doubles& wanted) {
    const auto add = [&](Index from, Index to, double* sums) {
      const Indices part(rows.begin() + from, rows.begin() + to);
      Doubles changes = gather(wanted, part);
      view(changes) -= view(gather(held_, part));
      basis_.add_gram(part, changes, sums);
    };
    const double work = basis_.gram_work() * static_cast<double>(rows.size());
    const Index grain =
        256 + static_cast<Index>(200.0 * static_cast<double>(size_ * size_) / basis_.gram_work());
    view(gram_) +=
        view(parallel_sum(basis_.runtime(), size_of(rows), grain, size_ * size_, work, add));
    for (const Index i : rows) held_[i] = wanted[i];
    bool sound = true;
    for (Index k = 0; k < size_; ++k) {
      const double entry = gram_[k * size_ + k];
      peaks_[k] = std::max(peaks_[k], entry);
      sound = sound && peaks_[k] <= kLargestFall * (entry + (k + 1 < size_ ? 1 : 0));
    }
    return sound;
  }

  const Basis& basis_;
  Index size_;
  double sample_size_;
  double threshold_ = 0;
  Doubles sampled_at_;
  Doubles held_;
  Doubles gram_;
  Doubles peaks_;
  Cholesky cholesky_{&basis_.runtime()};
};

}  // namespace

std::unique_ptr<Hessian> factored_hessian(const Basis& basis) {
  return std::make_unique<FactoredHessian>(basis);
}

}  // namespace sturdy
