#ifndef STURDYSVM_CORE_ONLINE_STORE_H_
#define STURDYSVM_CORE_ONLINE_STORE_H_

#include <algorithm>
#include <stdexcept>
#include <type_traits>

#include "core/types.h"

namespace sturdy::online {

// What is read from a store must pass this before it is used as a size or a position.
inline void require_intact(bool holds) {
  if (!holds) throw std::invalid_argument("The model's state is damaged.");
}

inline bool have_size(const std::vector<Doubles>& vectors, Index size) {
  return std::all_of(vectors.begin(), vectors.end(),
                     [&](const Doubles& values) { return size_of(values) == size; });
}

// The named arrays in which a model lives between batches. An array that is not written stays as it
// was, so that learning one row does not copy the large ones.
class Store {
 public:
  struct Values {
    const double* data;
    Index size;
  };

  virtual ~Store() = default;
  // Empty if nothing was ever written under the name.
  virtual Values read(const char* name) const = 0;
  virtual void write(const char* name, Values values) = 0;
};

// Moves fields between an object and a store, so that one list of them serves both directions.
class Archive {
 public:
  static Archive reading(const Store& store) { return {&store, nullptr}; }
  static Archive writing(Store& store) { return {nullptr, &store}; }

  void operator()(const char* name, Doubles& values) const {
    if (sink_ != nullptr) return sink_->write(name, {values.data(), size_of(values)});
    const Store::Values saved = source_->read(name);
    values.assign(saved.data, saved.data + saved.size);
  }

  // A number that was never written keeps its initial value.
  template <typename Number>
  void operator()(const char* name, Number& number) const {
    Doubles values{static_cast<double>(number)};
    (*this)(name, values);
    if (values.empty()) return;
    require_intact(std::is_floating_point_v<Number> || (values[0] >= 0 && values[0] < 1e18));
    number = static_cast<Number>(values[0]);
  }

  // `count` vectors of one length.
  void operator()(const char* name, std::vector<Doubles>& vectors, Index count) const {
    Doubles joined;
    for (const Doubles& part : vectors) joined.insert(joined.end(), part.begin(), part.end());
    (*this)(name, joined);
    if (sink_ != nullptr || joined.empty()) return;
    require_intact(count > 0 && size_of(joined) % count == 0);
    const Index length = size_of(joined) / count;
    vectors.clear();
    for (auto at = joined.begin(); at != joined.end(); at += length) {
      vectors.emplace_back(at, at + length);
    }
  }

 private:
  Archive(const Store* source, Store* sink) : source_(source), sink_(sink) {}

  const Store* source_;
  Store* sink_;
};

}  // namespace sturdy::online

#endif  // STURDYSVM_CORE_ONLINE_STORE_H_
