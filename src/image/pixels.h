#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "stegpool/core/buffer.h"
#include "stegpool/core/digest.h"

namespace stegpool {

inline constexpr std::size_t kMaxPixels = 250'000'000;

/// The grey or RGB samples of an image, top row first and without alpha.
struct Pixels {
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t channels = 1;       ///< 1 or 3
  std::uint16_t max_value = 255;  ///< white
  Buffer<std::uint16_t> samples;  ///< [row][column][channel]

  std::size_t row_size() const { return width * channels; }
  std::span<std::uint16_t> row(std::size_t y) { return {&samples[y * row_size()], row_size()}; }
  std::span<const std::uint16_t> row(std::size_t y) const {
    return {&samples[y * row_size()], row_size()};
  }
  bool operator==(const Pixels&) const = default;
};

/// An Error for an image without pixels, or with more than kMaxPixels.
void require_pixel_count(std::size_t width, std::size_t height);

/// An image whose samples are not initialised, after require_pixel_count.
Pixels allocate_pixels(std::size_t width, std::size_t height, std::size_t channels,
                       std::uint16_t max_value = 255);

/// An Error unless the samples fill the stated size, and none is above `max_value`.
void require_consistent(const Pixels& image);

/// Identifies the picture, whatever file format held it.
Digest digest(const Pixels& image);

/// JPEG's luminance, rounded as libjpeg rounds it.
Pixels to_grey(Pixels image);

/// Scales the samples so that white is 255.
Pixels to_8_bits(Pixels image);

/// A part of an image, in pixels.
struct Window {
  std::size_t left = 0, top = 0, width = 0, height = 0;
};

/// Resamples `window` to the given size: bicubic (Keys, a = -0.5), widened against aliasing when it
/// shrinks, and rounded once.
Pixels resize(const Pixels& image, const Window& window, std::size_t width, std::size_t height);

/// Half the width and the height, without the last row or column of an odd size.
Pixels halve(const Pixels& image);

}  // namespace stegpool
