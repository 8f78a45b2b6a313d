#include "stegpool/image/pixels_file.h"

#include <array>
#include <cctype>

#include "stegpool/core/error.h"
#include "stegpool/core/names.h"
#include "stegpool/image/jpeg.h"
#include "stegpool/image/pixels_codecs.h"

namespace stegpool {
namespace {

using namespace std::string_view_literals;

bool claims_png(std::string_view start) { return start.starts_with("\x89PNG"); }

bool claims_pnm(std::string_view start) {
  return start.size() > 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
         (std::isspace(static_cast<unsigned char>(start[2])) != 0 || start[2] == '#');
}

// The header's length is small, which tells a bitmap from text that starts with "BM".
bool claims_bmp(std::string_view start) {
  return start.size() >= 18 && start.starts_with("BM") && start.substr(15, 3) == "\0\0\0"sv;
}

bool claims_tiff(std::string_view start) {
  const std::string_view magic = start.substr(0, 4);
  return magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv;
}

struct PixelCodec {
  std::string_view name;
  bool (*claims)(std::string_view start);
  PixelFile (*decode)(ByteView);
  Bytes (*rewrite)(ByteView, const Pixels&);
};

constexpr std::array<PixelCodec, 4> kPixelCodecs = {{
    {"PNG", claims_png, decode_png, rewrite_png},
    {"PNM", claims_pnm, decode_pnm, rewrite_pnm},
    {"BMP", claims_bmp, decode_bmp, rewrite_bmp},
    {"TIFF", claims_tiff, decode_tiff, rewrite_tiff},
}};

}  // namespace

std::string_view pixel_format_of(ByteView start) {
  for (const PixelCodec& codec : kPixelCodecs) {
    if (codec.claims(text_of(start))) return codec.name;
  }
  return {};
}

PixelFile decode_pixel_file(Bytes file) {
  const std::string_view format = pixel_format_of(file);
  if (format.empty()) throw Error("not a PNG, PGM, PPM, BMP or TIFF image");
  PixelFile result = find_named(kPixelCodecs, "format", format).decode(file);
  result.format = format;
  result.original = std::move(file);
  return result;
}

PixelFile read_pixel_file(const Path& path) { return decode_pixel_file(read_file(path)); }

Pixels read_pixels(const Path& path) {
  Bytes file = read_file(path);
  if (looks_like_jpeg(file)) return decode_jpeg_pixels(file);
  return decode_pixel_file(std::move(file)).pixels;
}

Bytes encode_pixel_file(const PixelFile& file) {
  if (!file.obstacle.empty()) {
    throw Error("this {} cannot take changed samples, since {}: save it as a grey or RGB PNG first",
                file.format, file.obstacle);
  }
  require_consistent(file.pixels);
  return find_named(kPixelCodecs, "format", file.format).rewrite(file.original, file.pixels);
}

void require_same_shape(const Pixels& image, const Pixels& stored) {
  if (image.width != stored.width || image.height != stored.height ||
      image.channels != stored.channels || image.max_value != stored.max_value) {
    throw Error("the samples no longer have the size or depth of their file: write a new file");
  }
}

Pixels grey_if_colourless(Pixels image) {
  if (image.channels == 1) return image;
  for (std::size_t i = 0; i < image.samples.size(); i += 3) {
    const std::uint16_t* rgb = &image.samples[i];
    if (rgb[0] != rgb[1] || rgb[0] != rgb[2]) return image;
  }
  return to_grey(std::move(image));
}

void throw_damaged(std::string_view format, std::string_view cause) {
  throw Error("the {} is damaged ({}): use another copy", format, cause);
}

}  // namespace stegpool
