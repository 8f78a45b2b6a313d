#pragma once

#include <array>
#include <cstddef>

#include "stegpool/image/plane.h"

namespace stegpool::gfr {

// Mirroring and transposing the filter at orientation k gives those at 32 - k, 16 - k and 16 + k.
// Once an 8x8 patch is folded by the same symmetries, such a family of four filters shares 32
// weights: 32 multiply-adds for the even phase and 64 for the odd one, in place of 256.

inline constexpr std::size_t kScales = 4;
inline constexpr std::size_t kFamiliesPerScale = 9;
inline constexpr std::size_t kFamiliesPerPhase = kScales * kFamiliesPerScale;

/// A 4x4 quadrant, folded along its diagonal, is 10 sums followed by 6 differences. These are the
/// cells on and above the diagonal, with the 6 that are off it first.
inline constexpr std::size_t kSums = 10;
inline constexpr std::size_t kDifferences = 6;
struct Cell {
  std::size_t row;
  std::size_t col;
};
inline constexpr std::array<Cell, kSums> kUpperCells = {
    {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}, {0, 0}, {1, 1}, {2, 2}, {3, 3}}};

/// Weights for two quadrants. For the even phase they are the even-even and the odd-odd one, each
/// folded along its diagonal; for the odd phase, the even-odd one and the odd-even one transposed.
using FamilyWeights = std::array<std::array<float, 16>, 2>;

struct FilterBank {
  std::array<FamilyWeights, kFamiliesPerPhase> even;
  std::array<FamilyWeights, kFamiliesPerPhase> odd;
};

/// The filters, divided by the bin widths that suit this table.
FilterBank filter_bank(const QuantTable& quant);

}  // namespace stegpool::gfr
