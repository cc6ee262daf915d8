// Values whose type is known only by its description: a growing array of them, and a single one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>

#include "corrie/describe.hpp"

namespace corrie {

inline void* offset_by(void* base, std::size_t bytes) {
  return static_cast<std::byte*>(base) + bytes;
}
inline const void* offset_by(const void* base, std::size_t bytes) {
  return static_cast<const std::byte*>(base) + bytes;
}

// Makes a value in raw memory: a copy of `from`, or else the type's default.
inline void construct(const Type& type, void* at, const void* from) {
  if (from != nullptr) {
    type.copy(type, at, from);
  } else {
    type.construct(type, at);
  }
}

// The same, on the heap.
std::shared_ptr<void> make_boxed(const TypePtr& type, const void* from = nullptr);

// Overwrites one value with a copy of another.
void assign(const Type& type, void* to, const void* from);

class AnyVector {
 public:
  explicit AnyVector(TypePtr type);
  AnyVector(const AnyVector& other);
  AnyVector(AnyVector&& other) noexcept;
  AnyVector& operator=(AnyVector other) noexcept;
  ~AnyVector();

  [[nodiscard]] const Type& type() const { return *type_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] void* at(std::size_t index) { return data_ + index * stride_; }
  [[nodiscard]] const void* at(std::size_t index) const { return data_ + index * stride_; }

  // Adds copies of a value that lies outside this array. Null stands for the default.
  void append(const void* value, std::size_t count = 1);
  // Adds one value, and leaves the caller to construct it.
  [[nodiscard]] void* append_raw() {
    if (size_ == capacity_) grow(size_ + 1);
    return at(size_++);
  }
  // Moves the last value of `source` over one here. The source may be this array.
  void replace_with_last_of(std::size_t index, AnyVector& source) {
    void* const to = at(index);
    void* const from = source.at(--source.size_);
    if (!trivial_) {
      type_->destroy(*type_, to);
      if (to != from) type_->relocate(*type_, to, from);
    } else if (to != from) {
      copy_bytes(to, from);
    }
  }
  void resize(std::size_t count);

 private:
  // For a small value, the call to memcpy would cost more than the copy.
  void copy_bytes(void* to, const void* from) const {
    if (stride_ == 4) {
      std::memcpy(to, from, 4);
    } else if (stride_ == 8) {
      std::memcpy(to, from, 8);
    } else {
      std::memcpy(to, from, stride_);
    }
  }
  void grow(std::size_t least);
  void release();

  std::byte* data_ = nullptr;
  std::uint32_t size_ = 0, capacity_ = 0;
  std::uint32_t stride_;
  bool trivial_;
  TypePtr type_;
};

}  // namespace corrie
