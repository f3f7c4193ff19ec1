#include "core/online/normal_equations.h"

#include <cmath>

namespace sturdy::online {

using simd::kTile;

void NormalEquations::load(const Store& store, const Expansion& expansion) {
  reset(expansion);
  const Store::Values saved = store.read("gram");
  require_intact(saved.size == gram_.cells());
  std::copy_n(saved.data, saved.size, gram_.tile(0));
  Archive::reading(store)("moments", moments_, expansion.outputs());
  require_intact(have_size(moments_, simd::padded(expansion.terms())));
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

}  // namespace sturdy::online
