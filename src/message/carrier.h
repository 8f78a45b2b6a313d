#pragma once

#include <functional>
#include <variant>

#include "stegpool/core/inputs.h"
#include "stegpool/image/jpeg.h"
#include "stegpool/image/pixels_file.h"

namespace stegpool {

enum class ImageKind { kJpeg, kPixels, kOther };

/// By the file's first bytes.
ImageKind kind_of_file(const Path& path);

/// Whether the name ends as those of JPEG, WebP and other lossy files do.
bool has_lossy_name(const Path& path);

/// An image as the framing sees it: a row of numbers whose low bits can carry data. They are the
/// luminance coefficients of a JPEG, or the samples of a pixel image.
class Carrier {
 public:
  /// An Error, without the file's name, for what cannot be decoded.
  explicit Carrier(Bytes file);

  std::span<std::int16_t> values();
  /// Only one of the two may be called, as the file's kind says.
  const CoefficientPlane& luminance() const { return std::get<Jpeg>(image_).luminance(); }
  const Pixels& pixels() const { return std::get<PixelFile>(image_).pixels; }

  Digest content() const;
  CoverSize size() const;
  /// How many values are not flat: non-zero AC coefficients, or samples unlike their neighbour.
  std::size_t detail() const;

  /// An Error with the reason if changed values could not be written back.
  void require_changeable();

  /// The file with the present values. It is decoded again and compared before it is returned.
  Bytes checked_file() const;

 private:
  std::variant<Jpeg, PixelFile> image_;
};

/// Calls `body(i)` for each file in parallel, with a progress line. However many cores there are,
/// at most four large images are in memory at once; the other threads work inside those.
void for_each_image(std::span<const InputFile> files, const char* label,
                    const std::function<void(std::size_t)>& body);

}  // namespace stegpool
