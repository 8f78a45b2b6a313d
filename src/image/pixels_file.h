#pragma once

#include <string>
#include <string_view>

#include "stegpool/core/files.h"
#include "stegpool/image/pixels.h"

namespace stegpool {

/// A PNG, PNM (PBM, PGM, PPM), BMP or TIFF file as one value: samples to read or change, and the
/// file to write around them. Of several frames or pages, the first counts.
struct PixelFile {
  Pixels pixels;
  std::string_view format;  ///< "PNG", "PNM", "BMP" or "TIFF"
  /// Why changed samples cannot be written back, such as "it has a palette"; empty if they can.
  /// When they can, `max_value` is odd, so flipping a lowest bit never leaves the range.
  std::string obstacle;
  Bytes original;
};

/// The format that a file which starts with these bytes claims to be, or "" for none of the four.
/// 18 bytes are enough.
std::string_view pixel_format_of(ByteView start);

/// Errors give the cause without a file's name. Damaged or truncated data is an Error. Palettes are
/// looked up; one of greys gives a grey image.
PixelFile decode_pixel_file(Bytes file);
PixelFile read_pixel_file(const Path& path);

/// The original file with the present samples: metadata, alpha and trailing bytes are kept. An
/// Error if there is an obstacle, or if the image's size or depth was changed.
Bytes encode_pixel_file(const PixelFile& file);

/// The picture in a file of those formats or in a JPEG, which gives 8-bit grey or RGB. Only a
/// FileError names the file.
Pixels read_pixels(const Path& path);
Pixels decode_jpeg_pixels(ByteView file);

/// A new PNG without metadata. `max_value` is 255 or 65535.
Bytes encode_new_png(const Pixels& image);

struct JpegSettings {
  int quality = 75;
  /// Luminance samples for each chrominance sample: 2 and 2 is 4:2:0.
  int across = 2, down = 2;
};

/// The file that `cjpeg -baseline` writes. `max_value` is 255.
Bytes compress_to_jpeg(const Pixels& image, const JpegSettings& settings);

}  // namespace stegpool
