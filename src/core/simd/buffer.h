#ifndef STURDYSVM_CORE_SIMD_BUFFER_H_
#define STURDYSVM_CORE_SIMD_BUFFER_H_

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <memory>
#include <new>

#include "core/types.h"

namespace sturdy {

// For large storage that is about to be written from start to end. With small pages, the faults
// can take longer than computing the values.
template <typename T>
void prefer_huge_pages([[maybe_unused]] T* values, [[maybe_unused]] Index size) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{1} << 21;
  void* start = values;
  std::size_t bytes = sizeof(T) * size;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

// Uninitialised storage on a cache-line boundary, so that no vector load straddles two lines.
template <typename T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(Index size) { reserve(size); }

  // Makes room for `size` values. Growing discards the contents.
  void reserve(Index size) {
    if (size <= capacity_) return;
    values_.reset(static_cast<T*>(::operator new(sizeof(T) * size, kAlignment)));
    capacity_ = size;
  }

  T* data() const { return values_.get(); }
  T& operator[](Index i) const { return values_.get()[i]; }

 private:
  static constexpr std::align_val_t kAlignment{64};
  struct Release {
    void operator()(T* values) const { ::operator delete(values, kAlignment); }
  };

  std::unique_ptr<T, Release> values_;
  Index capacity_ = 0;
};

}  // namespace sturdy

#endif  // STURDYSVM_CORE_SIMD_BUFFER_H_
