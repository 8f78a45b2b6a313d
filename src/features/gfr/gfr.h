#pragma once

#include <span>

#include "stegpool/image/plane.h"

namespace stegpool {

inline constexpr std::size_t kGfrSize = 17000;

/// Gabor filter residuals (Song et al. 2015), as [phase][scale][orientation][position class][bin].
/// The image must be at least 12 samples on each side, for every class to have a position.
void extract_gfr(const CoefficientPlane& plane, std::span<float> features);

}  // namespace stegpool
