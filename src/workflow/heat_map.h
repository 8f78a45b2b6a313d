#pragma once

#include "stegpool/core/matrix.h"
#include "stegpool/image/pixels.h"

namespace stegpool {

/// A picture of `width` by `height` in which each cost fills a square of `cell` pixels: yellow
/// where changes are cheap, dark blue where they are dear, on a logarithmic scale, and black where
/// wet.
Pixels heat_map(const Matrix<float>& costs, std::size_t cell, std::size_t width,
                std::size_t height);

}  // namespace stegpool
