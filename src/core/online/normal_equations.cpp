#include "core/online/normal_equations.h"

#include <cmath>
#include <stdexcept>

namespace sturdy::online {

using simd::kTile;

void NormalEquations::load(const Store& store, const Expansion& expansion) {
  reset(expansion);
  const Store::Values saved = store.read("gram");
  if (saved.size != gram_.cells()) throw std::invalid_argument("The model's state is damaged.");
  std::copy_n(saved.data, saved.size, gram_.tile(0));
  Archive::reading(store)("moments", moments_, expansion.outputs());
}

void NormalEquations::save(Store& store) {
  store.write("gram", {gram_.tile(0), gram_.cells()});
  Archive::writing(store)("moments", moments_, size_of(moments_));
}

void NormalEquations::reset(const Expansion& expansion) {
  gram_.reset(expansion.terms(), expansion.terms());
  moments_.assign(expansion.outputs(), expansion.zeros());
  penalty_ = expansion.penalty();
}

void NormalEquations::forget(double share) {
  shrink(gram_.tile(0), gram_.cells(), share);
  for (Doubles& sums : moments_) shrink(sums.data(), size_of(sums), share);
}

void NormalEquations::add(const Tiled& terms, const Doubles& weights,
                          const std::vector<Doubles>& responses) {
  for (Index c = 0; c < size_of(moments_); ++c) {
    Doubles weighted = responses[c];
    for (Index i = 0; i < terms.rows(); ++i) weighted[i] *= weights[i];
    terms.add_transposed_times(weighted, moments_[c]);
  }
  Doubles roots = weights;
  for (double& root : roots) root = std::sqrt(root);
  work_.reshape(terms.rows(), terms.columns());
  for (Index t = 0; t < terms.tiles(); ++t) {
    simd::loops<double>().scale_rows({terms.tile(t), kTile, terms.columns()}, &roots[t * kTile],
                                     work_.tile(t));
  }
  add_cross(work_, work_, gram_, runtime_);
}

void NormalEquations::add_output(double response) {
  Doubles sums(moments_[0].size());
  for (Index i = 0; i < gram_.rows(); ++i) sums[i] = response * gram_.at(i, 0);
  moments_.push_back(sums);
}

void NormalEquations::transfer(const Expansion& from, const Expansion& to) {
  // The new terms at the old support vectors, interpolated by the old terms.
  Tiled values;
  to.terms_at(from.support(), sequence(from.support().size()), values);
  Tiled known(from.terms(), to.terms());
  known.at(0, 0) = 1;
  for (Index k = 1; k < to.terms(); ++k) {
    for (Index i = 1; i < from.terms(); ++i) known.at(i, k) = values.at(i - 1, k);
  }
  penalty_.at(0, 0) = 1;
  factorise(penalty_, runtime_);
  const Tiled inverse = inverse_transpose(penalty_);
  const Tiled map = cross(inverse.transposed(), cross(inverse, known, runtime_), runtime_);

  gram_.mirror();
  gram_ = cross(map, cross(gram_, map, runtime_), runtime_);
  for (Doubles& sums : moments_) {
    Doubles mapped = to.zeros();
    map.add_transposed_times(sums, mapped);
    sums.swap(mapped);
  }
  penalty_ = to.penalty();
}

std::vector<Doubles> NormalEquations::solve() {
  work_.reshape(gram_.rows(), gram_.columns());
  for (Index t = 0; t < gram_.tiles(); ++t) {
    const double* __restrict gram = gram_.tile(t);
    const double* __restrict penalty = penalty_.tile(t);
    double* __restrict sum = work_.tile(t);
    const Index lower = std::min((t + 1) * kTile, gram_.columns()) * kTile;
    for (Index i = 0; i < lower; ++i) sum[i] = gram[i] + penalty[i];
  }
  factorise(work_, runtime_);
  std::vector<Doubles> coef = moments_;
  for (Doubles& values : coef) sturdy::solve(work_, values);
  return coef;
}

Doubles NormalEquations::density() const {
  Doubles sums;
  for (Index i = 1; i < gram_.rows(); ++i) {
    const double diagonal = penalty_.at(i, i);
    sums.push_back(diagonal > 0 ? std::max(gram_.at(i, i), 0.0) / diagonal : 0);
  }
  return sums;
}

}  // namespace sturdy::online
