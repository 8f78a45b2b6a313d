#pragma once

#include <memory>
#include <span>
#include <vector>

#include "stegpool/core/files.h"
#include "stegpool/image/plane.h"

namespace stegpool {

inline constexpr std::size_t kMaxJpegPixels = 250'000'000;
inline constexpr std::size_t kMaxJpegScans = 256;

struct JpegContainer;

/// A JPEG file as one value: coefficients to read or change, and all that is needed to write the
/// same file around them.
struct Jpeg {
  std::vector<CoefficientPlane> components;
  std::shared_ptr<const JpegContainer> container;

  /// Component 0, also in RGB-coded and CMYK files.
  CoefficientPlane& luminance() { return components.front(); }
  const CoefficientPlane& luminance() const { return components.front(); }
};

/// Whether a file that starts with these bytes claims to be a JPEG.
bool looks_like_jpeg(ByteView start);

/// Errors give the cause without a file's name. Damaged or truncated data is an Error.
Jpeg decode_jpeg(Bytes file);

/// The original file with new entropy-coded data. Huffman tables that were optimised are optimised
/// again, and a multi-picture index follows the bytes that it points to. Coefficients that the file
/// cannot hold, or a changed size or quantisation table, are an Error.
Bytes encode_jpeg(const Jpeg& image);

/// A new baseline file with the standard Huffman tables: grey, YCbCr or CMYK for one, three or four
/// planes. The sampling factors follow from the planes' sizes.
Bytes encode_new_jpeg(std::span<const CoefficientPlane> components);

/// The bytes after the end-of-image marker. They live as long as the image's container.
struct JpegTrailer {
  std::size_t offset = 0;
  ByteView bytes;
};
JpegTrailer trailer_of(const Jpeg& image);

/// Reads and decodes. Only a FileError names the file: wrap the call in `naming_file` to stop with
/// a full message, or catch the Error to give the file a row with its cause.
Jpeg read_jpeg(const Path& path);

/// The same for work that will not write the image back: faster, and without the other components.
CoefficientPlane read_luminance(const Path& path);
CoefficientPlane decode_luminance(ByteView file);

}  // namespace stegpool
