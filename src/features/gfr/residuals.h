#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "stegpool/features/gfr/filter_bank.h"
#include "stegpool/image/tiles.h"

namespace stegpool::gfr {

inline constexpr std::size_t kBins = 5;
inline constexpr std::size_t kClassesPerAxis = 5;

/// A position's distance from the JPEG grid, along one axis.
constexpr std::size_t position_class(std::size_t position) {
  return std::min(position % 8, 8 - position % 8);
}

/// Two histograms for each family, even phase first: of orientations k and 32 - k together, and of
/// 16 - k and 16 + k together.
inline constexpr std::size_t kHistograms = 4 * kFamiliesPerPhase;

/// [histogram][row class][column class]: the counts of all bins but the last.
using ResidualCounts = std::vector<std::array<std::int32_t, kBins - 1>>;

/// Counts the residuals of the 8x8 patches whose top left samples are in `positions`, which starts
/// on the JPEG grid.
ResidualCounts count_residuals(const CoefficientPlane& plane, const FilterBank& bank,
                               const Tile& positions);

}  // namespace stegpool::gfr
