#include "stegpool/image/jpeg.h"

#include "stegpool/core/error.h"
#include "stegpool/image/jpeg_library.h"

namespace stegpool {
namespace {

/// Only coding the data again tells padding from data, so do it only where a zero hints at it.
void detect_padding(const Jpeg& image, JpegContainer& container) {
  const JpegLayout& layout = container.layout;
  if (layout.arithmetic || layout.progressive || 2 * layout.runs_ending_in_zero <= layout.runs) {
    return;
  }
  try {
    if (encode_jpeg(image) == container.file) return;
    container.pads_with_zeros = true;
    container.pads_with_zeros = encode_jpeg(image) == container.file;
  } catch (const Error&) {
    // A file with oversized coefficients can still be read; writing it reports the error.
    container.pads_with_zeros = false;
  }
}

}  // namespace

bool looks_like_jpeg(ByteView start) { return text_of(start).starts_with("\xff\xd8\xff"); }

Jpeg decode_jpeg(Bytes file) {
  auto container = std::make_shared<JpegContainer>();
  container->layout = parse_jpeg_layout(file);
  container->file = std::move(file);
  const JpegLayout& layout = container->layout;
  Jpeg image{
      decode_components(container->file, layout, layout.components.size(), &container->components),
      container};
  detect_padding(image, *container);
  return image;
}

CoefficientPlane decode_luminance(ByteView file) {
  return std::move(decode_components(file, parse_jpeg_layout(file), 1, nullptr).front());
}

Jpeg read_jpeg(const Path& path) { return decode_jpeg(read_file(path)); }

CoefficientPlane read_luminance(const Path& path) { return decode_luminance(read_file(path)); }

JpegTrailer trailer_of(const Jpeg& image) {
  const std::size_t end = image.container->layout.end;
  return {end, ByteView(image.container->file).subspan(end)};
}

}  // namespace stegpool
