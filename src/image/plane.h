#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "stegpool/core/buffer.h"
#include "stegpool/core/digest.h"
#include "stegpool/core/payload.h"

namespace stegpool {

inline constexpr std::size_t kBlockSide = 8;
inline constexpr std::size_t kBlockSize = 64;

/// Quantisation steps, [row][column].
using QuantTable = std::array<std::uint16_t, kBlockSize>;

/// One component of a JPEG: its quantised DCT coefficients with their table.
struct CoefficientPlane {
  std::size_t width = 0;  ///< in this component's samples
  std::size_t height = 0;
  QuantTable quant{};
  /// [block row][block column][row][column], with the blocks that reach past the edge.
  Buffer<std::int16_t> coefficients;

  std::size_t block_rows() const { return divide_up(height, kBlockSide); }
  std::size_t block_cols() const { return divide_up(width, kBlockSide); }
  /// Blocks that reach past the edge are never changed, and are not counted in rates.
  std::size_t whole_block_rows() const { return height / kBlockSide; }
  std::size_t whole_block_cols() const { return width / kBlockSide; }

  /// Where a block starts, in `coefficients` and in every map of the same layout.
  std::size_t block_offset(std::size_t row, std::size_t col) const {
    return (row * block_cols() + col) * kBlockSize;
  }
  bool operator==(const CoefficientPlane&) const = default;
};

CoverSize cover_size(const CoefficientPlane& plane);

/// Identifies the picture: files that differ only in metadata or entropy coding share it.
Digest digest(const CoefficientPlane& plane);

}  // namespace stegpool
