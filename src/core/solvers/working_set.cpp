#include "core/solvers/working_set.h"

#include <cstdint>

namespace sturdy {
namespace {

struct Candidate {
  double key;
  Index position;

  // Ties are many at the start. Scrambling them spreads the set over data that came sorted.
  std::uint32_t tie_break() const { return static_cast<std::uint32_t>(position) * 2654435761U; }
  bool operator<(const Candidate& other) const {
    return key != other.key ? key < other.key : tie_break() < other.tie_break();
  }
};

// A key that somewhat more than `count` positions fall under, judged from a sample.
template <typename Key>
double estimate_cutoff(Index size, Index count, const Key& key) {
  constexpr Index kRank = 24;
  const Index stride = 3 * count / (2 * kRank) + 1;
  Doubles sample;
  sample.reserve(size / stride + 1);
  for (Index p = 0; p < size; p += stride) sample.push_back(key(p));
  if (size_of(sample) <= kRank) return kInfinity;
  std::nth_element(sample.begin(), sample.begin() + kRank, sample.end());
  return sample[kRank];
}

// Adds up to `count` new positions with the smallest keys, all of them at most `limit`.
template <typename Key>
void add_smallest(Index count, double limit, const Key& key, std::vector<char>& taken,
                  Indices& chosen) {
  const Index size = size_of(taken);
  const double cutoff = std::min(
      limit, estimate_cutoff(size, count, [&](Index p) { return taken[p] ? kInfinity : key(p); }));
  std::vector<Candidate> candidates;
  candidates.reserve(3 * count);
  for (Index p = 0; p < size; ++p) {
    if (key(p) <= cutoff && !taken[p]) candidates.push_back({key(p), p});
  }
  count = std::min(count, size_of(candidates));
  std::nth_element(candidates.begin(), candidates.begin() + count, candidates.end());
  for (Index k = 0; k < count; ++k) {
    chosen.push_back(candidates[k].position);
    taken[candidates[k].position] = 1;
  }
}

}  // namespace

Indices choose_working_set(const ActiveSet& active, const SlopeRange& range, Indices kept,
                           Index size) {
  if (active.size() <= size) return sequence(active.size());
  std::vector<char> taken(active.size());
  for (const Index p : kept) taken[p] = 1;
  Indices chosen;
  const Index room = size - size_of(kept);
  add_smallest(
      room / 2, range.highest_fall, [&](Index p) { return active.rise(p); }, taken, chosen);
  add_smallest(
      room - size_of(chosen), -range.lowest_rise, [&](Index p) { return -active.fall(p); }, taken,
      chosen);
  // Newcomers go first, so that they outlast the older rows.
  chosen.insert(chosen.end(), kept.begin(), kept.end());
  return chosen;
}

}  // namespace sturdy
