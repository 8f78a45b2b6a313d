#include "stegpool/embed/permutation.h"

#include <bit>

#include "stegpool/core/buffer.h"
#include "stegpool/core/error.h"

namespace stegpool {

Permutation::Permutation(std::size_t size,
                         const std::function<void(std::span<std::uint32_t>)>& fill)
    : size_(size),
      column_bits_(std::bit_width(size) / 2),
      columns_(1U << column_bits_ % 32),
      rows_(divide_up(size, columns_)) {
  constexpr std::size_t kLargest = std::size_t{1} << 31;
  if (size > kLargest) throw Error("a cover can have at most {} elements", kLargest);
  const std::size_t round_size = rows_ + columns_;
  tables_.resize(kRounds * round_size);
  fill(tables_);
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    const std::uint64_t bound = i % round_size < rows_ ? columns_ : rows_;
    tables_[i] = tables_[i] * bound >> 32;
  }
}

Permutation::Permutation(std::size_t size, Seed seed)
    : Permutation(size, [&](std::span<std::uint32_t> words) {
        Random random(seed);
        for (std::uint32_t& word : words) word = random.next() >> 32;
      }) {}

}  // namespace stegpool
