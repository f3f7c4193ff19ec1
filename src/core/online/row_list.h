#ifndef STURDYSVM_CORE_ONLINE_ROW_LIST_H_
#define STURDYSVM_CORE_ONLINE_ROW_LIST_H_

#include <algorithm>

#include "core/online/store.h"

namespace sturdy::online {

// Rows of the user's x, unscaled, one after the other.
class RowList {
 public:
  explicit RowList(Index width = 0) : width_(width) {}

  Index width() const { return width_; }
  Index size() const { return width_ > 0 ? size_of(values_) / width_ : 0; }
  const double* row(Index i) const { return values_.data() + i * width_; }

  // Replaces row i, or appends it if i is the size.
  void put(Index i, const double* row) {
    if (i == size()) values_.resize(values_.size() + width_);
    std::copy_n(row, width_, &values_[i * width_]);
  }
  void append(const double* row) { put(size(), row); }

  // Adds columns of zeros, for factor levels that are new.
  void widen(Index width) {
    if (width == width_) return;
    require_intact(width > width_);
    Doubles wider(size() * width);
    for (Index i = 0; i < size(); ++i) std::copy_n(row(i), width_, &wider[i * width]);
    values_.swap(wider);
    width_ = width;
  }

  Doubles column(Index k) const {
    Doubles values(size());
    for (Index i = 0; i < size_of(values); ++i) values[i] = row(i)[k];
    return values;
  }

  void archive(const Archive& field, const char* name, const char* width_name = "width") {
    field(width_name, width_);
    field(name, values_);
    require_intact(size() * width_ == size_of(values_));
  }

 private:
  Index width_;
  Doubles values_;
};

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_ROW_LIST_H_
