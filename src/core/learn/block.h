#ifndef STURDYSVM_CORE_LEARN_BLOCK_H_
#define STURDYSVM_CORE_LEARN_BLOCK_H_

#include "core/algebra/tiled.h"
#include "core/learn/parameters.h"
#include "core/learn/site_table.h"

namespace sturdy {

// A normal belief about f at one site.
struct Belief {
  double mean;
  double variance;
};

// Weighted kernel ridge regression on some sites, read as a Gaussian process: one Cholesky factor
// and its inverse give every site's held-out prediction, and the gradient of their likelihood.
class Block {
 public:
  explicit Block(const Runtime& runtime) : runtime_(runtime) {}

  // `mixture` must outlive the later calls.
  void set_kernel(const SiteTable& table, const Mixture& mixture, const Indices& sites);
  // Fits the targets, each with its precision, and returns each site's belief from the others.
  std::vector<Belief> fit(const Doubles& targets, const Doubles& precisions);
  // Of the last fit.
  const Doubles& coef() const { return coef_; }
  // Adds the gradient of the last fit's log marginal likelihood, apart from that by the noise.
  void add_gradient(MixtureGradient& gradient);

 private:
  // Coordinates in the two layouts that the loops pair.
  struct Operand {
    void reset(Index sites, Index columns);
    void set(Index site, Index column, float value);
    const float* tile(Index t) const { return tiles.data() + t * width * simd::kTile; }
    simd::Rows<const float> sources(Index first, Index count) const {
      return {rows.data() + first * width, width, count};
    }

    Index width = 0;
    Buffer<float> tiles;
    Buffer<float> rows;
  };

  double work() const;
  // The argument of a part's link, for a tile against `count` sites from `first`.
  void arguments(Index part, Index tile, Index first, Index count, float* out) const;
  void add_tile_gradient(Index tile, MixtureGradient& gradient) const;

  const Runtime& runtime_;
  const SiteTable* table_ = nullptr;
  const Mixture* mixture_ = nullptr;
  Indices sites_;
  std::vector<Operand> mapped_;
  Operand order_;  // so far apart that any difference counts as its sign
  Buffer<float> all_columns_;
  Buffer<float> gram_;
  Tiled factor_;
  Tiled upper_;
  Doubles coef_;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_BLOCK_H_
