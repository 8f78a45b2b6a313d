#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "stegpool/core/buffer.h"

namespace stegpool {

/// The cost of flipping a bit is the log-odds against it, in steps of 1 / kFlipCostScale.
using FlipCost = std::uint16_t;
inline constexpr float kFlipCostScale = 128;
inline constexpr FlipCost kHighestFlipCost = 4094;
inline constexpr FlipCost kWetFlip = 4095;

/// How many elements have each cost, and the bits that an ideal code would carry in those.
class FlipCostCounts {
 public:
  explicit FlipCostCounts(std::span<const FlipCost> costs);
  double entropy() const;
  /// The cost above which flips are so unlikely that the search for `bits` can leave them out.
  FlipCost useful_limit(std::size_t bits) const;

 private:
  std::vector<std::uint32_t> counts_;
};

/// A binary syndrome-trellis code (Filler, Judas, Fridrich 2011) from `size` elements to `bits`
/// bits. docs/format.md defines its matrix. Elements and bits take one byte each.
class TrellisLayer {
 public:
  TrellisLayer(std::size_t size, std::size_t bits, int height);

  /// Of bit number `plane` of each element.
  Bytes syndrome(ByteView elements, int plane) const;

  /// The cheapest elements to flip so that the syndrome changes by `difference`, or nothing if wet
  /// elements stand in the way.
  std::optional<std::vector<std::uint32_t>> solve(std::span<const FlipCost> costs,
                                                  ByteView difference) const;

 private:
  /// Rows that no column shares with any other segment, so that segments are solved in parallel.
  struct Segment {
    std::size_t first_row;
    std::size_t end_row;
  };
  class Search;

  /// The first of the elements whose columns start at `row`.
  std::size_t row_start(const Segment& segment, std::size_t row) const;
  std::uint16_t column(std::size_t element) const {
    return columns_[element & (columns_.size() - 1)];
  }

  std::size_t size_;
  std::size_t bits_;
  int height_;
  std::vector<std::uint16_t> columns_;
  std::vector<Segment> segments_;
};

}  // namespace stegpool
