#ifndef STURDYSVM_CORE_ONLINE_COLUMNS_H_
#define STURDYSVM_CORE_ONLINE_COLUMNS_H_

#include "core/data/statistics.h"
#include "core/online/settings.h"
#include "core/online/window.h"

namespace sturdy::online {

// A class or a level is novel until it has been seen this often.
constexpr double kFamiliar = 30;

// The mean and sd that `scale` asks for.
Moments moments_for(Scale scale, const Doubles& values);

// Turns a row into the point that the vector loops see.
struct Embedding {
  // With the one that carries a polynomial kernel's constant.
  Index depth() const { return size_of(factor) + 1; }
  void apply(const double* row, double* point, Index stride) const {
    for (Index k = 0; k < size_of(factor); ++k) {
      point[k * stride] = factor[k] > 0 ? (row[k] - center[k]) * factor[k] : 0;
    }
    point[size_of(factor) * stride] = constant;
  }

  Doubles center;
  Doubles factor;  // 0 for a column that has not varied
  double constant = 0;
};

// The centre and scale of each column. They come from the window alone, so that nothing that has
// left it can spoil them, and change only when they are told to, since the kernel changes with
// them.
class Columns {
 public:
  explicit Columns(const StreamSettings& settings) : settings_(settings) {}

  const Embedding& embedding() const { return embedding_; }
  void widen(Index width);

  // Returns whether the row has a value that is novel for a column that was constant.
  bool observe(const double* row);
  // Whether a cell is so far out that an unbounded kernel would let the row outweigh all others.
  bool is_far(const double* row) const;
  // Takes the embedding from the window. A column that is constant there keeps its scale.
  void adopt(const Window& window);
  // Whether some column of the window no longer fits its centre or its scale.
  bool has_moved(const Window& window) const;
  // Scales only the columns that have begun to vary, and returns whether there were any.
  bool adopt_new(const Window& window);

  void archive(const Archive& field);

 private:
  Index width() const { return size_of(embedding_.factor); }
  bool is_scaled(Index k) const {
    return !settings_.indicator[k] && settings_.scale != Scale::kNone;
  }
  Moments moments(Index k, const Doubles& values) const;
  double stretch() const;
  void set_factor(Index k);

  const StreamSettings& settings_;
  Embedding embedding_;
  Index varying_ = 1;  // the number that gamma was chosen for
  Doubles first_;
  Doubles departures_;  // from the first value
  Doubles mean_;
  Doubles sd_;
};

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_COLUMNS_H_
