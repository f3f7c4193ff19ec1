#include "bridge_mixture.h"

#include <algorithm>
#include <array>
#include <string>

#include "bridge_checks.h"

namespace {

// In the order of MixturePart::Kind.
constexpr std::array<const char*, 5> kPartNames{"linear", "rbf", "laplace", "product",
                                                "rbf of all columns"};

void require_sound(bool sound) { require_part(sound, "learned kernel"); }

}  // namespace

Rcpp::List wrap_mixture(const sturdy::Mixture& mixture) {
  using Rcpp::_;
  const sturdy::Knots& knots = mixture.knots;
  Rcpp::IntegerVector columns(knots.width());
  Rcpp::List at(knots.width());
  for (sturdy::Index j = 0; j < knots.width(); ++j) {
    columns[j] = static_cast<int>(knots.columns[j] + 1);
    at[j] =
        sturdy::Doubles(knots.at.begin() + knots.starts[j], knots.at.begin() + knots.starts[j + 1]);
  }
  Rcpp::List parts;
  for (const sturdy::MixturePart& part : mixture.parts) {
    parts.push_back(Rcpp::List::create(_["kind"] = kPartNames[part.kind], _["share"] = part.share,
                                       _["values"] = part.values));
  }
  return Rcpp::List::create(_["columns"] = columns, _["knots"] = at, _["parts"] = parts);
}

sturdy::Mixture as_mixture(const Rcpp::List& stored, sturdy::Index columns) {
  sturdy::Mixture mixture;
  sturdy::Knots& knots = mixture.knots;
  for (const int column : Rcpp::IntegerVector(stored["columns"])) {
    require_sound(column >= 1 && column <= columns);
    knots.columns.push_back(column - 1);
  }
  for (const SEXP own : Rcpp::List(stored["knots"])) {
    const sturdy::Doubles at = as_doubles(own);
    const auto falls = [](double a, double b) { return !(b > a); };
    require_sound(at.size() >= 2 && std::adjacent_find(at.begin(), at.end(), falls) == at.end());
    knots.at.insert(knots.at.end(), at.begin(), at.end());
    knots.starts.push_back(sturdy::size_of(knots.at));
  }
  require_sound(knots.starts.size() == knots.columns.size() + 1);
  for (const SEXP own : Rcpp::List(stored["parts"])) {
    const Rcpp::List fields(own);
    const std::string name = fields["kind"];
    const auto* const found = std::find(kPartNames.begin(), kPartNames.end(), name);
    require_sound(found != kPartNames.end());
    const auto kind = static_cast<sturdy::MixturePart::Kind>(found - kPartNames.begin());
    mixture.parts.push_back({kind, fields["share"], as_doubles(fields["values"])});
    const bool mapped = kind != sturdy::MixturePart::kAllColumns;
    require_sound(mixture.parts.back().values.size() == (mapped ? knots.at.size() : 1));
  }
  require_sound(!mixture.parts.empty());
  return mixture;
}
