#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "stegpool/core/inputs.h"
#include "stegpool/core/matrix.h"
#include "stegpool/core/random.h"
#include "stegpool/core/skipped.h"

namespace stegpool {

using GreyImage = Matrix<std::uint8_t>;

inline constexpr std::size_t kSmallestGreyCover = 64;
inline constexpr std::size_t kLargestGreyCover = 256;

/// Pixel covers to train and test on, in memory.
struct GreyCovers {
  std::vector<Digest> ids;  ///< sorted, and each picture once
  std::vector<GreyImage> images;
  std::vector<SkippedFile> skipped;  ///< unreadable or too small
};

/// Makes each image grey with 8 bits, and keeps its middle if it is larger than kLargestGreyCover.
/// A JPEG is halved first, since in decoded blocks any change would give itself away. An Error if
/// no image is left.
GreyCovers load_grey_covers(std::span<const Path> paths);

/// The positions from `first - margin` to `first + count + margin`, mirrored into [0, size) with
/// the edge repeated.
std::vector<std::size_t> mirrored_range(std::size_t first, std::size_t count, std::size_t margin,
                                        std::size_t size);

/// A square of an image, turned and flipped.
struct Crop {
  std::size_t top = 0, left = 0, side = 0;
  bool flip_rows = false, flip_columns = false, transpose = false;

  /// `side` must fit the image.
  static Crop draw(const GreyImage& image, std::size_t side, Random& random);
  /// Writes the samples times `gain`, with `margin` more on each side.
  void cut(const GreyImage& image, std::size_t margin, float gain, std::span<float> out) const;
};

}  // namespace stegpool
