#pragma once

#include <vector>

#include "stegpool/core/error.h"
#include "stegpool/image/jpeg_layout.h"
#include "stegpool/image/plane.h"

namespace stegpool {

/// Where each coefficient of the zigzag order lies in a block.
inline constexpr std::array<std::uint8_t, kBlockSize> kZigzag = {
    0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,  12, 19, 26, 33, 40, 48,
    41, 34, 27, 20, 13, 6,  7,  14, 21, 28, 35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23,
    30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};

/// The most bits in the size of an AC coefficient, and of the step from one DC to the next.
inline constexpr unsigned kAcBits = 10;
inline constexpr unsigned kDcStepBits = 11;

[[noreturn]] inline void throw_uncodable_coefficient() {
  throw Error(
      "a coefficient is too large for a JPEG: keep AC values within -1023 to 1023, and DC values "
      "within -1024 to 1023");
}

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
