#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "stegpool/core/buffer.h"

namespace stegpool {

/// One element that may flip: its column of the parity-check matrix, whose first and last bits are
/// set, and its cost.
struct TrellisStep {
  std::uint16_t column;
  std::uint16_t cost;
};

/// Consecutive rows of the trellis. A state holds the parities of the next `height` rows, and after
/// each row's steps its lowest bit must be that row's target.
struct TrellisWindow {
  int height = 0;
  std::uint32_t start_state = 0;
  std::span<const TrellisStep> steps;
  std::span<const std::uint32_t> row_ends;  ///< in `steps`
  ByteView targets;
};

/// Where a state lies among the metrics. Since every column has its first and last bits set, a step
/// never changes this index's lowest bit, and the kernel can move metrics in 32-bit pairs.
constexpr std::uint32_t state_index(std::uint32_t state, int height) {
  return state ^ (state >> (height - 1));
}

/// The forward pass of the Viterbi algorithm. Returns the cheapest final state, if any is reached.
/// `kept` gets a bit for each step and state_index: 1 where it was cheapest not to flip.
std::optional<std::uint32_t> viterbi_forward(const TrellisWindow& window, std::uint8_t* kept);

}  // namespace stegpool
