#ifndef STURDYSVM_CORE_ONLINE_DRIFT_H_
#define STURDYSVM_CORE_ONLINE_DRIFT_H_

#include "core/online/demands.h"
#include "core/online/normal_equations.h"

namespace sturdy::online {

enum class Change { kLevel = 1, kRestart = 2 };

// Notices an abrupt change: most of the latest rows are missed by far more than was usual. A burst
// of outliers ends before it gets that far.
class ChangeAlarm {
 public:
  static constexpr Index kWatched = 128;

  // Learns what is usual from the rows before the latest ones.
  void calibrate(const Window& window, bool classification, double unit);
  // The number of rows since a change, or 0 if there has been none. A class that has only just
  // appeared, or a run of one class, is no sign of one.
  Index rows_since_change(const Window& window, const Doubles& class_counts) const;
  // Whether misses with this median size are about as small as usual.
  bool is_usual(double median_size) const { return median_size <= limit_ / 3; }
  void record(Index first_row, Change kind);

  void archive(const Archive& field);

 private:
  double limit_ = kInfinity;  // a larger miss is a surprise
  double usual_share_ = 0;    // of surprises
  Index count_ = 0;
  Doubles latest_;  // the first row and the kind of each of the latest changes
};

// Whether these rows are of at least two classes that were well known before them. Rows of one
// class, or of a new one, move the model too, but are no reason to forget the other classes.
bool has_known_classes(const Window& window, const Indices& slots, const Doubles& class_counts);

// Notices that the model has lost accuracy since its last refit, whatever the cause.
class ErrorWatch {
 public:
  void reset() { lowest_ = kInfinity; }
  // Whether the window's rows are missed by clearly more than those of some earlier one. Misses
  // beyond `reach` do not count.
  bool has_worsened(const Window& window, double reach);
  void archive(const Archive& field) { field("lowest_error", lowest_); }

 private:
  double lowest_ = kInfinity;  // of the upper bounds on the mean squared miss
};

// Notices gradual drift. While the data stay the same, the way that the model has lately moved says
// nothing about its next residuals. If it does predict them, the model trails the data, and should
// forget faster by about the regression's slope.
class LagTest {
 public:
  // Starts again from these coefficients.
  void reset(const std::vector<Doubles>& coef);
  void add_output(const Doubles& coef) { lagged_.push_back(coef); }

  // Takes a block of rows that is about to join the `memory` rows in `equations`, and returns the
  // share of those to keep. `terms` and `scores` are the expansion's at the block.
  double share_to_keep(const Expansion& expansion, const NormalEquations& equations,
                       const Tiled& terms, const std::vector<Doubles>& scores, const Demands& asked,
                       double memory, double scale);

  void archive(const Archive& field, const Expansion& expansion);

 private:
  void fade(double share);

  std::vector<Doubles> lagged_;  // a moving average of the coefficients
  double agreement_ = 0;
  double variance_ = 0;  // of the agreement
  double movement_ = 0;
};

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_DRIFT_H_
