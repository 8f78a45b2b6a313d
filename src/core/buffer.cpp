#include "stegpool/core/buffer.h"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace stegpool {
namespace {
constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::size_t kVectorBytes = 64;

std::align_val_t alignment_for(std::size_t bytes) {
  return std::align_val_t{bytes >= 2 * kHugePage ? kHugePage : kVectorBytes};
}

// glibc's aligned allocation looks for more than it keeps, so it cannot reuse the hole that the
// last image's plane left, and the heap grows by a plane for each image.
bool is_aligned_by_hand(std::size_t bytes) { return bytes >= (64 << 10) && bytes < 2 * kHugePage; }
}  // namespace

void keep_freed_planes() {
  // glibc raises its thresholds to the largest block that it has seen freed. mallopt would do too,
  // but would fix them for the whole process.
  void* volatile block = std::malloc(4 * kHugePage);
  std::free(block);
}

void* allocate_aligned(std::size_t bytes) {
  if (is_aligned_by_hand(bytes)) {
    auto* block = static_cast<std::uint8_t*>(::operator new(bytes + kVectorBytes));
    const std::size_t offset =
        kVectorBytes - reinterpret_cast<std::uintptr_t>(block) % kVectorBytes;
    block[offset - 1] = offset;
    return block + offset;
  }
  void* memory = ::operator new(bytes, alignment_for(bytes));
  // Faulting a photo's planes in by small pages takes longer than the kernels that fill them.
  if (bytes >= 2 * kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void free_aligned(void* memory, std::size_t bytes) noexcept {
  if (is_aligned_by_hand(bytes)) {
    auto* start = static_cast<std::uint8_t*>(memory);
    ::operator delete(start - start[-1]);
  } else {
    ::operator delete(memory, alignment_for(bytes));
  }
}

}  // namespace stegpool
