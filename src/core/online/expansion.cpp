#include "core/online/expansion.h"

#include <utility>

namespace sturdy::online {
namespace {

using simd::kTile;

auto pairing_loop(const Kernel& kernel) {
  return kernel.radial ? simd::loops<double>().distances : simd::loops<double>().products;
}

void place(const Embedding& embedding, const double* row, Tiled& points, Index at) {
  double* cell = &points.at(at, 0);
  embedding.apply(row, cell, kTile);
}

}  // namespace

Index strongest_rival(const Doubles& scores, Index label) {
  Index rival = label == 0 ? 1 : 0;
  for (Index c = rival + 1; c < size_of(scores); ++c) {
    if (c != label && scores[c] > scores[rival]) rival = c;
  }
  return rival;
}

Tiled embed_rows(const Embedding& embedding, const RowList& rows, const Indices& slots) {
  Tiled points(size_of(slots), embedding.depth());
  for (Index i = 0; i < size_of(slots); ++i) place(embedding, rows.row(slots[i]), points, i);
  return points;
}

void Expansion::reset(RowList support, const Embedding& embedding, Index outputs) {
  support_ = std::move(support);
  coef.assign(outputs, zeros());
  gain = 1;
  embed(embedding);
}

void Expansion::embed(const Embedding& embedding) {
  embedding_ = embedding;
  support_.widen(size_of(embedding.factor));
  points_.reset(simd::padded(terms()), embedding_.depth());
  for (Index i = 1; i < terms(); ++i) place(embedding_, support_.row(i - 1), points_, i);
}

void Expansion::put(Index i, const double* row) {
  support_.put(i, row);
  if (terms() <= points_.rows()) return place(embedding_, row, points_, i + 1);
  for (Doubles& values : coef) values.resize(simd::padded(terms()));
  embed(embedding_);
}

void Expansion::evaluate(const double* row, Buffer<double>& scratch, double* values) const {
  const simd::Loops<double>& loops = simd::loops<double>();
  const Index tiles = points_.tiles();
  scratch.reserve(tiles * kTile + embedding_.depth());
  double* terms = scratch.data();
  double* point = terms + tiles * kTile;
  embedding_.apply(row, point, 1);
  // A distance has no use for the constant.
  const Index depth = embedding_.depth() - (kernel_.radial ? 1 : 0);
  const auto pair = pairing_loop(kernel_);
  for (Index t = 0; t < tiles; ++t) {
    pair(points_.tile(t), depth, {point, 0, 1}, terms + t * kTile, 0);
  }
  loops.link(kernel_.link, {terms, kTile, tiles});
  terms[0] = 1;
  for (Index c = 0; c < outputs(); ++c) values[c] = gain * loops.dot(terms, coef[c].data(), tiles);
}

void Expansion::fill(const Tiled& targets, Tiled& out) const {
  const Index depth = embedding_.depth();
  const Index count = support_.size();
  Doubles sources(count * depth);
  for (Index i = 0; i < count; ++i) embedding_.apply(support_.row(i), &sources[i * depth], 1);
  for (Index t = 0; t < out.tiles(); ++t) {
    double* block = out.tile(t) + kTile;
    pairing_loop(kernel_)(targets.tile(t), depth, {sources.data(), depth, count}, block, kTile);
    simd::loops<double>().link(kernel_.link, {block, kTile, count});
  }
  for (Index k = 0; k < out.columns(); ++k) {
    for (Index i = out.rows(); i < simd::padded(out.rows()); ++i) out.at(i, k) = 0;
  }
}

void Expansion::terms_at(const RowList& rows, const Indices& slots, Tiled& out) const {
  out.reshape(size_of(slots), terms());
  fill(embed_rows(embedding_, rows, slots), out);
  for (Index i = 0; i < out.rows(); ++i) out.at(i, 0) = 1;
}

Tiled Expansion::penalty() const {
  Tiled penalty(terms(), terms());
  fill(points_, penalty);
  for (Index k = 0; k < terms(); ++k) penalty.at(0, k) = 0;
  return penalty;
}

void Expansion::archive(const Archive& field) {
  Index count = outputs();
  field("outputs", count);
  field("gain", gain);
  field("coef", coef, count);
  support_.archive(field, "support");
  require_intact(outputs() == count && have_size(coef, simd::padded(terms())));
}

}  // namespace sturdy::online
