#ifndef STURDYSVM_CORE_LEARN_PARAMETERS_H_
#define STURDYSVM_CORE_LEARN_PARAMETERS_H_

#include "core/learn/ascent.h"
#include "core/learn/columns.h"

namespace sturdy {

// The derivatives of a log likelihood.
struct MixtureGradient {
  MixtureGradient() = default;
  explicit MixtureGradient(const Mixture& mixture);
  void add(const MixtureGradient& other);

  Doubles log_shares;
  // For each part, by its values at the knots. A part on all columns has that by its log gamma.
  std::vector<Doubles> values;
  double log_noise = 0;
};

// The numbers that define a mixture and the variance of the noise, with a prior on each.
//
// A map's log steepness is a sum of terms: one for the part, one for the user's variable, one for
// the column, and one for that column in that part. So what a few rows show about a variable serves
// every level and every part, and a finer term moves only when the data insist.
class Parameters {
 public:
  // `gamma` suits the part on all columns, if the data are wide.
  Parameters(const MappedColumns& columns, double gamma, bool classification);

  // The shares are variances of the function, and need not sum to 1.
  const Mixture& mixture() const { return mixture_; }
  double amplitude() const;
  double noise() const { return noise_; }
  double steps() const { return values_.steps(); }

  // One step of Adam up the log posterior, with the likelihood's gradient times `weight`.
  void climb(const MixtureGradient& gradient, double weight, double rate);

  // The mixture without its idle parts and columns, and with shares that sum to 1.
  Mixture finished() const;

 private:
  // The positions of a part's own parameters.
  struct Slots {
    double start_share;
    double start_steepness;
    Index share, steepness, columns, blends;
  };

  // The part starts with `distance` as its mean argument.
  void add_part(MixturePart::Kind kind, double share, double distance);
  double bend_share(Index part, Index column) const;
  // Calls visit(knot, rise, slope of the rise in the blend) for each segment of a part's column.
  template <typename Visit>
  void for_segments(Index part, Index column, const Visit& visit) const;
  Doubles chain(const MixtureGradient& gradient) const;
  void rebuild();

  const MappedColumns& columns_;
  Mixture mixture_;
  double noise_ = 0;
  std::vector<Slots> slots_;
  Index overall_ = 0, noise_slot_ = 0, variables_ = 0, own_columns_ = 0, segments_ = 0;
  Ascent values_;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_LEARN_PARAMETERS_H_
