#include "core/solvers/momentum.h"

#include <Eigen/Core>
#include <type_traits>
#include <utility>

#include "core/algebra/cholesky.h"

namespace sturdy {
namespace {

constexpr Index kMostMoves = 5;
// The rows that one jump may bring to the end of their piece.
constexpr int kMostBlockers = 8;
// These two keep a jump from magnifying the rounding in the moves' effects.
constexpr double kRidge = 1e-3;
constexpr double kLargestFactor = 100;

template <typename T>
auto span(T* values, Index size) {
  using Vector = Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic, 1>;
  return Eigen::Map<std::conditional_t<std::is_const_v<T>, const Vector, Vector>>(values, size);
}

template <typename Values>
auto span(Values& values) {
  return span(values.data(), size_of(values));
}

}  // namespace

template <typename T>
void Momentum<T>::jump() {
  remember_burst();
  read_pieces();
  const double total = span(state_.coef).sum();
  bool usable = true;
  for (Index i = 0; i < size_ && usable; ++i) usable = is_free(i) || withdraw(i);
  Move mix{Values(size_), Values(size_)};
  for (int turn = 0; turn < kMostBlockers && usable; ++turn) {
    usable = best_mix(mix);
    const Index blocker = usable ? advance(mix) : -1;
    if (blocker < 0) break;
    usable = withdraw(blocker);
  }
  if (!usable) moves_.clear();
  if (!state_.penalised) restore_total(total);
  mark();
}

template <typename T>
void Momentum<T>::mark() {
  last_coef_ = state_.coef;
  last_change_.assign(state_.change, state_.change + size_);
}

template <typename T>
void Momentum<T>::remember_burst() {
  if (size_of(moves_) == kMostMoves) moves_.erase(moves_.begin());
  Move move{Values(size_), Values(size_)};
  span(move.coef) = (span(state_.coef) - span(last_coef_)).template cast<T>();
  span(move.effect) = span(state_.change, size_) - span(last_change_);
  moves_.push_back(std::move(move));
}

template <typename T>
void Momentum<T>::read_pieces() {
  low_ = high_ = state_.coef;
  slopes_.assign(size_, 0);
  curvature_.assign(size_, 0);
  for (Index i = 0; i < size_; ++i) {
    const Piece& up = state_.rising[i];
    const Piece& down = state_.falling[i];
    if (up.slope != down.slope || up.curvature != down.curvature) continue;
    low_[i] = down.end;
    high_[i] = up.end;
    slopes_[i] = static_cast<T>(state_.sums[i] + state_.change[i] + up.slope);
    curvature_[i] = static_cast<T>(up.curvature);
  }
}

// Passes the part of a row that can no longer move to the free row most like it. That keeps each
// move's total, and most of its flatness. Fails if no row is free.
template <typename T>
bool Momentum<T>::withdraw(Index row) {
  const auto has_part = [row](const Move& move) { return move.coef[row] != 0; };
  if (std::none_of(moves_.begin(), moves_.end(), has_part)) return true;
  const T* own = state_.kernel + row * state_.stride;
  Index heir = -1;
  T likeness = -std::numeric_limits<T>::infinity();
  for (Index i = 0; i < size_; ++i) {
    if (!(own[i] > likeness) || !is_free(i)) continue;
    likeness = own[i];
    heir = i;
  }
  if (heir < 0) return false;
  const T* heirs = state_.kernel + heir * state_.stride;
  for (Move& move : moves_) {
    if (!has_part(move)) continue;
    span(move.effect) += move.coef[row] * (span(heirs, size_) - span(own, size_));
    move.coef[heir] += std::exchange(move.coef[row], T{0});
  }
  return true;
}

// Fails if rounding hides the curvature of the moves.
template <typename T>
bool Momentum<T>::best_mix(Move& mix) const {
  const Index count = size_of(moves_);
  Doubles hessian(count * count);
  Doubles factors(count);
  Values bent(size_);
  for (Index a = 0; a < count; ++a) {
    const Move& move = moves_[a];
    factors[a] = -span(move.coef).dot(span(slopes_));
    span(bent) = span(move.effect) + span(curvature_).cwiseProduct(span(move.coef));
    for (Index b = 0; b <= a; ++b) hessian[b * count + a] = span(bent).dot(span(moves_[b].coef));
    hessian[a * count + a] *= 1 + kRidge;
  }
  Cholesky cholesky;
  if (!cholesky.factor(std::move(hessian), count)) return false;
  factors = cholesky.solve(std::move(factors));
  span(factors) /= std::max(1.0, span(factors).cwiseAbs().maxCoeff() / kLargestFactor);
  span(mix.coef).setZero();
  span(mix.effect).setZero();
  for (Index a = 0; a < count; ++a) {
    span(mix.coef) += static_cast<T>(factors[a]) * span(moves_[a].coef);
    span(mix.effect) += static_cast<T>(factors[a]) * span(moves_[a].effect);
  }
  return std::isfinite(span(mix.coef).sum() + span(mix.effect).sum());
}

// Makes the move, or as much of it as the pieces allow. Returns the row that stopped it, or -1.
template <typename T>
Index Momentum<T>::advance(const Move& move) {
  Doubles& coef = state_.coef;
  const auto end_of = [&](Index i) { return move.coef[i] > 0 ? high_[i] : low_[i]; };
  double length = 1;
  Index blocker = -1;
  for (Index i = 0; i < size_; ++i) {
    const double reached = coef[i] + length * move.coef[i];
    if (reached <= high_[i] && reached >= low_[i]) continue;
    length = (end_of(i) - coef[i]) / move.coef[i];
    blocker = i;
  }
  for (Index i = 0; i < size_; ++i) {
    coef[i] = std::min(std::max(coef[i] + length * move.coef[i], low_[i]), high_[i]);
  }
  const auto share = static_cast<T>(length);
  span(state_.change, size_) += share * span(move.effect);
  span(slopes_) += share * (span(move.effect) + span(curvature_).cwiseProduct(span(move.coef)));
  if (blocker >= 0) low_[blocker] = high_[blocker] = coef[blocker] = end_of(blocker);
  return blocker;
}

// The moves are rounded, so their totals are not exactly zero.
template <typename T>
void Momentum<T>::restore_total(double total) {
  const double missing = total - span(state_.coef).sum();
  for (Index i = 0; i < size_; ++i) {
    const double mended = state_.coef[i] + missing;
    if (mended > low_[i] && mended < high_[i]) {
      state_.coef[i] = mended;
      return;
    }
  }
}

template class Momentum<float>;
template class Momentum<double>;

}  // namespace sturdy
