#include "core/learn/neighbourhoods.h"

#include <algorithm>

#include "core/data/statistics.h"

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

  void split(Indices members, Index groups, std::vector<Indices>& out) {
    if (groups == 1) return out.push_back(std::move(members));
    const Doubles direction = long_direction(members);
    Doubles along(members.size());
    for (Index i = 0; i < size_of(members); ++i) {
      for (Index j = 0; j < knots_.width(); ++j) along[i] += direction[j] * at(members[i], j);
    }
    members = gather(members, sorted_order(along));
    const auto middle = members.begin() + size_of(members) * (groups / 2) / groups;
    split({members.begin(), middle}, groups / 2, out);
    split({middle, members.end()}, groups - groups / 2, out);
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

std::vector<Indices> random_groups(Index count, Index most, std::mt19937_64& random) {
  Indices order = sequence(count);
  std::vector<Indices> groups((count + most - 1) / most);
  for (Index i = 0; i < count; ++i) {
    if (size_of(groups) > 1) std::swap(order[i], order[i + random() % (count - i)]);
    groups[i % groups.size()].push_back(order[i]);
  }
  return groups;
}

std::vector<Indices> neighbourhoods(const Mixture& mixture, const Positions& positions,
                                    const Indices& sites, Index most, std::mt19937_64& random) {
  std::vector<Indices> groups;
  Splitter(mixture, positions, sites, random)
      .split(sequence(size_of(sites)), (size_of(sites) + most - 1) / most, groups);
  return groups;
}

}  // namespace sturdy
