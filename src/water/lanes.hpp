// Arrays for the kernels to run over.
#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace corrie {

template <class T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t line{64};

  CacheLineAllocator() = default;
  template <class U>
  explicit CacheLineAllocator(const CacheLineAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), line));
  }
  void deallocate(T* values, std::size_t /*count*/) { ::operator delete(values, line); }
  friend bool operator==(CacheLineAllocator, CacheLineAllocator) = default;
};

template <class T>
using Lanes = std::vector<T, CacheLineAllocator<T>>;

template <class... Vectors>
std::size_t bytes_of(const Vectors&... vectors) {
  return (... + (vectors.capacity() * sizeof(typename Vectors::value_type)));
}

}  // namespace corrie
