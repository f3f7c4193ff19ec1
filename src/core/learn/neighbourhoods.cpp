#include "core/learn/neighbourhoods.h"

#include <algorithm>
#include <tuple>

namespace sturdy {
namespace {

// Enough sites to find the direction in which a group is longest.
constexpr Index kDirectionSample = 64;

class Splitter {
 public:
  Splitter(const Mixture& mixture, const Positions& positions, const Indices& sites,
           std::mt19937_64& random)
      : knots_(mixture.knots), positions_(positions), sites_(sites), random_(random) {
    blend_.values.resize(knots_.at.size());
    for (const MixturePart& part : mixture.parts) {
      if (part.kind == MixturePart::kLinear || part.kind == MixturePart::kAllColumns) continue;
      for (Index k = 0; k < size_of(part.values); ++k) {
        blend_.values[k] += std::sqrt(part.share) * part.values[k];
      }
    }
  }

  // The members become the groups from `first` on, and only those that are `wanted` are worked out.
  void split(Indices members, Index first, Index groups, const std::vector<bool>& wanted,
             std::vector<Indices>& out) {
    const auto begin = wanted.begin() + first;
    if (std::find(begin, begin + groups, true) == begin + groups) return;
    if (groups == 1) return out.push_back(std::move(members));
    const Doubles direction = long_direction(members);
    Doubles along(members.size());
    for (Index i = 0; i < size_of(members); ++i) {
      for (Index j = 0; j < knots_.width(); ++j) along[i] += direction[j] * at(members[i], j);
    }
    const Index half = groups / 2;
    Indices order = sequence(size_of(members));
    const auto middle = order.begin() + size_of(members) * half / groups;
    std::nth_element(order.begin(), middle, order.end(), [&](Index a, Index b) {
      return std::tie(along[a], a) < std::tie(along[b], b);
    });
    // The halves keep the members' order, so that no library's way of selecting shows.
    Indices sides[2];
    for (Index i = 0; i < size_of(members); ++i) {
      sides[std::tie(along[i], i) < std::tie(along[*middle], *middle) ? 0 : 1].push_back(
          members[i]);
    }
    split(std::move(sides[0]), first, half, wanted, out);
    split(std::move(sides[1]), first + half, groups - half, wanted, out);
  }

 private:
  double at(Index member, Index j) const {
    return blend_.map(knots_, j, positions_.row(sites_[member])[j]);
  }

  // Two steps of the power method from a random start, which stop short of one fixed direction.
  Doubles long_direction(const Indices& members) {
    const Index width = knots_.width();
    std::vector<Doubles> gaps(kDirectionSample, Doubles(width));
    for (Doubles& gap : gaps) {
      const Index a = members[random_() % members.size()];
      const Index b = members[random_() % members.size()];
      for (Index j = 0; j < width; ++j) gap[j] = at(a, j) - at(b, j);
    }
    Doubles direction = gaps[0];
    for (int step = 0; step < 2; ++step) {
      Doubles next(width);
      for (const Doubles& gap : gaps) {
        double product = 0;
        for (Index j = 0; j < width; ++j) product += gap[j] * direction[j];
        for (Index j = 0; j < width; ++j) next[j] += product * gap[j];
      }
      direction = next;
    }
    return direction;
  }

  const Knots& knots_;
  const Positions& positions_;
  const Indices& sites_;
  std::mt19937_64& random_;
  MixturePart blend_;
};

}  // namespace

std::vector<Indices> neighbourhoods(const Mixture& mixture, const Positions& positions,
                                    const Indices& sites, Index groups, Index count,
                                    std::mt19937_64& random) {
  std::vector<bool> wanted(groups);
  const auto first = static_cast<Index>(random() % groups);
  for (Index k = 0; k < count; ++k) wanted[(first + k * groups / count) % groups] = true;
  std::vector<Indices> found;
  Splitter(mixture, positions, sites, random)
      .split(sequence(size_of(sites)), 0, groups, wanted, found);
  return found;
}

}  // namespace sturdy
