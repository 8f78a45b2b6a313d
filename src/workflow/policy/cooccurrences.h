#pragma once

#include <span>

#include "stegpool/workflow/policy/grey_covers.h"

namespace stegpool {

inline constexpr std::size_t kCooccurrenceCount = 7 * 625;

/// A small rich model in the manner of Fridrich and Kodovsky 2012: for each of seven residuals,
/// clipped to +-2, the share of each run of four neighbouring values, in all four directions.
void cooccurrences(const GreyImage& image, std::span<float> features);

}  // namespace stegpool
