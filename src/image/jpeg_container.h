#pragma once

#include <vector>

#include "stegpool/image/jpeg_layout.h"
#include "stegpool/image/plane.h"

namespace stegpool {

/// What a component was when it was read.
struct ComponentRecord {
  std::size_t width = 0;
  std::size_t height = 0;
  QuantTable quant{};
  Digest coefficients;
  /// The blocks that only fill the last MCUs, row by row. No decoder shows them, but cameras and
  /// libraries fill them differently, so new ones would give a rewritten file away.
  Buffer<std::int16_t> right_filler;
  Buffer<std::int16_t> bottom_filler;
};

/// All of a JPEG file but its coefficients.
struct JpegContainer {
  Bytes file;
  JpegLayout layout;
  std::vector<ComponentRecord> components;
  bool pads_with_zeros = false;  ///< against the standard, as some cameras do
};

inline Digest coefficient_digest(const CoefficientPlane& plane) {
  return digest_of(std::as_bytes(std::span(plane.coefficients)));
}

}  // namespace stegpool
