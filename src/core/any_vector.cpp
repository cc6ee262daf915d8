#include "core/any_vector.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "corrie/error.hpp"

namespace corrie {
namespace {

// The aligned allocator is much the slower, so it is kept for types that need it.
bool over_aligned(const Type& type) {
  return type.alignment > __STDCPP_DEFAULT_NEW_ALIGNMENT__;
}

std::byte* allocate(const Type& type, std::size_t count) {
  const std::size_t bytes = count * type.size;
  return static_cast<std::byte*>(over_aligned(type)
                                     ? ::operator new(bytes, std::align_val_t{type.alignment})
                                     : ::operator new(bytes));
}

void deallocate(const Type& type, void* memory) {
  if (over_aligned(type)) {
    ::operator delete(memory, std::align_val_t{type.alignment});
  } else {
    ::operator delete(memory);
  }
}

}  // namespace

std::shared_ptr<void> make_boxed(const TypePtr& type, const void* from) {
  const auto box = std::make_shared<AnyVector>(type);
  box->append(from);
  return {box, box->at(0)};
}

void assign(const Type& type, void* to, const void* from) {
  if (to == from) return;
  type.destroy(type, to);
  type.copy(type, to, from);
}

AnyVector::AnyVector(TypePtr type)
    : stride_(static_cast<std::uint32_t>(type->size)),
      trivial_(type->trivial),
      type_(std::move(type)) {}

AnyVector::AnyVector(const AnyVector& other) : AnyVector(other.type_) {
  if (other.size_ == 0) return;
  grow(other.size_);
  if (trivial_) {
    std::memcpy(data_, other.data_, other.size() * stride_);
    size_ = other.size_;
  }
  for (; size_ < other.size_; ++size_) type_->copy(*type_, at(size_), other.at(size_));
}

AnyVector::AnyVector(AnyVector&& other) noexcept
    : data_(std::exchange(other.data_, nullptr)),
      size_(std::exchange(other.size_, 0)),
      capacity_(std::exchange(other.capacity_, 0)),
      stride_(other.stride_),
      trivial_(other.trivial_),
      type_(std::move(other.type_)) {}

AnyVector& AnyVector::operator=(AnyVector other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
  std::swap(stride_, other.stride_);
  std::swap(trivial_, other.trivial_);
  std::swap(type_, other.type_);
  return *this;
}

AnyVector::~AnyVector() {
  if (!trivial_) {
    while (size_ > 0) type_->destroy(*type_, at(--size_));
  }
  release();
}

void AnyVector::append(const void* value, std::size_t count) {
  if (count == 0) return;
  const std::size_t first = size_;
  if (first + count > capacity_) grow(first + count);
  construct(*type_, at(first), value);
  ++size_;
  if (trivial_) {
    // Doubling stops at a size that stays in the nearest cache while it is copied from.
    const std::size_t most = std::max<std::size_t>(1, 4096 / stride_);
    while (size_ < first + count) {
      const std::size_t more = std::min({size_ - first, first + count - size_, most});
      std::memcpy(at(size_), at(first), more * stride_);
      size_ += static_cast<std::uint32_t>(more);
    }
  }
  for (; size_ < first + count; ++size_) construct(*type_, at(size_), value);
}

void AnyVector::resize(std::size_t count) {
  while (size_ > count) type_->destroy(*type_, at(--size_));
  append(nullptr, count - size_);
}

void AnyVector::grow(std::size_t least) {
  if (least > std::size_t{1} << 31) throw Error("a list holds at most 2^31 items");
  const std::size_t capacity = std::bit_ceil(least);
  std::byte* const data = allocate(*type_, capacity);
  if (!trivial_) {
    for (std::size_t index = 0; index < size_; ++index) {
      type_->relocate(*type_, data + index * stride_, at(index));
    }
  } else if (size_ > 0) {
    std::memcpy(data, data_, size() * stride_);
  }
  release();
  data_ = data;
  capacity_ = static_cast<std::uint32_t>(capacity);
}

void AnyVector::release() {
  if (data_ != nullptr) deallocate(*type_, data_);
}

}  // namespace corrie
