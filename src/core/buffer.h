#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace stegpool {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

/// glibc gives freed planes back to the system, and the next image faults them in again. A program
/// that calls this once, at its start, keeps them.
void keep_freed_planes();

void* allocate_aligned(std::size_t bytes);
void free_aligned(void* memory, std::size_t bytes) noexcept;

template <class T>
struct BufferAllocator {
  using value_type = T;
  BufferAllocator() = default;
  template <class U>
  explicit BufferAllocator(const BufferAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_aligned(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) { free_aligned(memory, count * sizeof(T)); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const BufferAllocator&) const = default;
};

/// A vector aligned for the widest loads. `Buffer<float>(n)` is NOT zeroed; `Buffer<float>(n, 0)`
/// is.
template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

constexpr std::size_t divide_up(std::size_t value, std::size_t step) {
  return (value + step - 1) / step;
}
constexpr std::size_t round_up(std::size_t value, std::size_t step) {
  return divide_up(value, step) * step;
}

}  // namespace stegpool
