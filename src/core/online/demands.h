#ifndef STURDYSVM_CORE_ONLINE_DEMANDS_H_
#define STURDYSVM_CORE_ONLINE_DEMANDS_H_

#include <functional>

#include "core/algebra/tiled.h"
#include "core/online/columns.h"

namespace sturdy::online {

// A parabola in the loss's argument v, with its lowest point at v + step.
struct Pull {
  double weight;
  double step;
  double share;  // of the weight that the row would have if it were trusted
};

// What some rows ask of the functions. Each vector is padded to whole tiles.
struct Demands {
  // The weighted mean squared distance of these values from the responses.
  double misfit(const std::vector<Doubles>& values) const;
  // The number of doubted rows from this position on.
  Index set_aside(Index first) const {
    return doubted.end() - std::lower_bound(doubted.begin(), doubted.end(), first);
  }

  Doubles weights;
  std::vector<Doubles> responses;  // by function
  Indices doubted;                 // the positions of the rows that kept little of their weight
};

// Replaces the loss at each row by a parabola with the same slope. Its curvature is the one that
// errors of that size, or of the usual size if that is larger, see on average, since the loss's own
// may be zero almost everywhere. A row keeps its parabola, which makes each update a Newton step.
class Parabolas {
 public:
  // The loss takes its argument in units of `scale`.
  Parabolas(LossPtr loss, const LossContext& context, double scale, double cost);

  // A row that is `trusted` is judged by the loss's convex relaxation.
  Pull at(double v, bool trusted) const;

  // For the rows in `slots`, at which the functions have the values `scores`. `sound`, unless it is
  // empty, has for each slot the probability that the response is no error. `is_trusted(slot)` is
  // asked only about rows that would be set aside.
  Demands demands(const Window& window, const Columns& columns, const Indices& slots,
                  const std::vector<Doubles>& scores, const Doubles& sound,
                  const std::function<bool(Index)>& is_trusted) const;

 private:
  LossPtr loss_;
  LossPtr relaxation_;
  bool classification_;
  double scale_;
  double cost_;
  double usual_;
};

// Whether the rows nearest to this one in x, and far from it in time, tell the same story. Outliers
// fall anywhere; misses that gather in one place show that the model is wrong there. `points` holds
// the window's rows by slot.
bool is_corroborated(const Window& window, Index at, const Tiled& points, bool classification);

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_DEMANDS_H_
