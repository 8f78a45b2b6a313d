#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "stegpool/core/random.h"

namespace stegpool {

/// A keyed order of the numbers below `size`: a Feistel network whose round functions are random
/// tables. Unlike a shuffled list it takes almost no memory, and any entry can be had at once.
class Permutation {
 public:
  /// `fill` supplies the tables' random words.
  Permutation(std::size_t size, const std::function<void(std::span<std::uint32_t>)>& fill);
  /// Not for secrets: a Seed has only 64 bits.
  Permutation(std::size_t size, Seed seed);

  std::size_t size() const { return size_; }

  std::uint32_t operator[](std::size_t position) const {
    auto index = static_cast<std::uint32_t>(position);
    do {
      index = mix(index);
    } while (index >= size_);
    return index;
  }

 private:
  static constexpr std::size_t kRounds = 3;

  /// Permutes the cells of a nearly square grid, whose last row may reach past `size_`.
  std::uint32_t mix(std::uint32_t index) const {
    std::uint32_t row = index >> column_bits_;
    std::uint32_t column = index & (columns_ - 1);
    const std::uint32_t* table = tables_.data();
#pragma GCC unroll 3
    for (std::size_t round = 0; round < kRounds; ++round, table += rows_ + columns_) {
      column ^= table[row];
      row += table[rows_ + column];
      row = std::min(row, row - rows_);
    }
    return row << column_bits_ | column;
  }

  std::size_t size_;
  std::uint32_t column_bits_;
  std::uint32_t columns_;
  std::uint32_t rows_;
  std::vector<std::uint32_t> tables_;
};

}  // namespace stegpool
