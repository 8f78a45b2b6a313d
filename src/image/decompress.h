#pragma once

#include "stegpool/core/matrix.h"
#include "stegpool/image/plane.h"
#include "stegpool/image/tiles.h"

namespace stegpool {

/// The orthonormal DCT basis: frequency `u` at position `a`, both in 0..7.
double dct_basis(std::size_t u, std::size_t a);

enum class Decompression {
  kExact,    ///< floating point, neither rounded nor clipped
  kLibjpeg,  ///< the 8-bit samples that libjpeg gives with its default integer transform
};

/// The samples of a tile, less 128, with `margin` more on each side. The tile starts inside the
/// image, and it and the margin are measured in blocks. Outside the image, samples are mirrored
/// with the edge repeated.
Matrix<float> decompress(const CoefficientPlane& plane, const Tile& blocks, std::size_t margin,
                         Decompression kind);

}  // namespace stegpool
