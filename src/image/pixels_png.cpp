#include <png.h>

#include <algorithm>
#include <array>

#include "stegpool/core/error.h"
#include "stegpool/core/interrupt.h"
#include "stegpool/core/matrix.h"
#include "stegpool/image/pixels_codecs.h"

namespace stegpool {
namespace {

/// Rows as libpng takes and gives them: 8 or 16 bits, big-endian, with any alpha last in a pixel.
struct PngRaster {
  Pixels shape;
  bool has_alpha = false;
  int interlace = PNG_INTERLACE_NONE;
  Matrix<std::uint8_t> rows;

  bool is_wide() const { return shape.max_value > 255; }
  std::size_t stored_channels() const { return shape.channels + (has_alpha ? 1 : 0); }
  void allocate() { rows = {shape.height, shape.width * stored_channels() * (is_wide() ? 2 : 1)}; }

  /// Calls `visit(sample, its first byte)` for each sample of `image`.
  template <class Image, class Visit>
  void pair_with(Image& image, Visit visit) {
    const std::size_t size = is_wide() ? 2 : 1;
    const std::size_t step = size * stored_channels();
    std::uint8_t* pixel = rows.data();
    for (std::size_t i = 0; i < image.samples.size(); i += image.channels, pixel += step) {
      for (std::size_t c = 0; c < image.channels; ++c)
        visit(image.samples[i + c], pixel + c * size);
    }
  }

  Pixels pixels() {
    Pixels image = allocate_pixels(shape.width, shape.height, shape.channels, shape.max_value);
    pair_with(image, [wide = is_wide()](std::uint16_t& sample, const std::uint8_t* stored) {
      sample = wide ? png_get_uint_16(stored) : *stored;
    });
    return image;
  }

  void assign(const Pixels& image) {
    pair_with(image, [wide = is_wide()](std::uint16_t sample, std::uint8_t* stored) {
      if (wide) *stored++ = sample >> 8;
      *stored = sample & 0xff;
    });
  }
};

/// libpng's callbacks throw: its frames own nothing that png_destroy_* does not free.
struct PngHandles {
  png_structp png;
  png_infop info;
  bool writes;

  explicit PngHandles(bool writing) : writes(writing) {
    const auto fail = [](png_structp, const char* cause) { throw_damaged("PNG", cause); };
    const auto ignore = [](png_structp, const char*) {};
    png = (writes ? png_create_write_struct : png_create_read_struct)(PNG_LIBPNG_VER_STRING,
                                                                      nullptr, fail, ignore);
    info = png_create_info_struct(png);
    if (info == nullptr) throw std::bad_alloc();
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  ~PngHandles() {
    writes ? png_destroy_write_struct(&png, &info) : png_destroy_read_struct(&png, &info, nullptr);
  }
  PngHandles(const PngHandles&) = delete;
  PngHandles& operator=(const PngHandles&) = delete;
};

class PngReader : PngHandles {
 public:
  explicit PngReader(ByteView file) : PngHandles(false), unread_(file) {
    png_set_read_fn(png, &unread_, [](png_structp codec, png_bytep to, std::size_t count) {
      ByteView& unread = *static_cast<ByteView*>(png_get_io_ptr(codec));
      if (count > unread.size()) throw_damaged("PNG", "it is cut short");
      std::copy_n(unread.begin(), count, to);
      unread = unread.subspan(count);
    });
    // Metadata is copied as bytes, so it need not be unpacked.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png, info);
    require_pixel_count(png_get_image_width(png, info), png_get_image_height(png, info));
  }

  bool has_palette() const { return png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE; }

  const char* obstacle() const {
    if (has_palette()) return kPaletteObstacle;
    if (png_get_bit_depth(png, info) < 8) return kShallowObstacle;
    return png_get_valid(png, info, PNG_INFO_tRNS) != 0 ? "one of its colours means transparent"
                                                        : "";
  }

  /// Without rows yet. It ends what has_palette and obstacle know.
  PngRaster layout() {
    png_set_expand(png);
    passes_ = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const int type = png_get_color_type(png, info);
    const std::uint16_t white = png_get_bit_depth(png, info) == 16 ? 65535 : 255;
    return {{png_get_image_width(png, info), png_get_image_height(png, info),
             (type & PNG_COLOR_MASK_COLOR) != 0 ? 3U : 1U, white},
            (type & PNG_COLOR_MASK_ALPHA) != 0,
            png_get_interlace_type(png, info)};
  }

  void read_rows(PngRaster& raster) {
    raster.allocate();
    for (std::size_t i = 0; i < passes_ * raster.shape.height; ++i) {
      check_interrupt();
      png_read_row(png, raster.rows.row(i % raster.shape.height).data(), nullptr);
    }
    png_read_end(png, nullptr);
  }

 private:
  ByteView unread_;
  std::size_t passes_ = 1;
};

struct PngPacking {
  int level = 6;
  std::size_t chunk_bytes = PNG_ZBUF_SIZE;
};

Bytes write_png(const PngRaster& raster, const PngPacking& packing) {
  Bytes file;
  const PngHandles codec(true);
  const auto append = [](png_structp png, png_bytep bytes, std::size_t count) {
    Bytes& written = *static_cast<Bytes*>(png_get_io_ptr(png));
    written.insert(written.end(), bytes, bytes + count);
  };
  png_set_write_fn(codec.png, &file, append, [](png_structp) {});
  png_set_compression_level(codec.png, packing.level);
  png_set_compression_buffer_size(codec.png, packing.chunk_bytes);
  const int type = (raster.shape.channels == 3 ? PNG_COLOR_MASK_COLOR : 0) |
                   (raster.has_alpha ? PNG_COLOR_MASK_ALPHA : 0);
  png_set_IHDR(codec.png, codec.info, raster.shape.width, raster.shape.height,
               raster.is_wide() ? 16 : 8, type, raster.interlace, PNG_COMPRESSION_TYPE_BASE,
               PNG_FILTER_TYPE_BASE);
  png_write_info(codec.png, codec.info);
  const std::size_t passes = png_set_interlace_handling(codec.png);
  for (std::size_t i = 0; i < passes * raster.shape.height; ++i) {
    check_interrupt();
    png_write_row(codec.png, raster.rows.row(i % raster.shape.height).data());
  }
  png_write_end(codec.png, nullptr);
  return file;
}

/// A PNG that libpng has read or written, cut around its image data.
struct PngParts {
  static constexpr std::size_t kFraming = 12;  // a chunk's length, type and checksum
  Bytes before;
  ByteView data, after;

  explicit PngParts(ByteView file) : before(file.begin(), file.begin() + 8) {
    const auto next_is = [&](std::string_view type) {
      return text_of(after.subspan(4, 4)) == type;
    };
    const auto take = [&] {
      const ByteView chunk = after.first(png_get_uint_32(after.data()) + kFraming);
      after = after.subspan(chunk.size());
      return chunk;
    };
    for (after = file.subspan(8); !next_is("IDAT");) {
      const bool indexes_old_data = next_is("iDOT");  // Apple's offsets for parallel decoding
      const ByteView chunk = take();
      if (!indexes_old_data) before.insert(before.end(), chunk.begin(), chunk.end());
    }
    data = after;
    while (next_is("IDAT")) take();
    data = data.first(data.size() - after.size());
  }

  /// The chunk size, and the effort that the zlib header admits to.
  PngPacking packing() const {
    constexpr std::array kLevels = {1, 4, 6, 9};
    constexpr std::size_t kLeastChunk = 1024;
    const std::size_t first = png_get_uint_32(data.data());
    const bool single = first + kFraming == data.size();
    return {kLevels[data[9] >> 6], std::max(kLeastChunk, single ? 2 * first : first)};
  }
};

}  // namespace

PixelFile decode_png(ByteView file) {
  PngReader reader(file);
  const bool has_palette = reader.has_palette();
  PixelFile result{.obstacle = reader.obstacle()};
  PngRaster raster = reader.layout();
  reader.read_rows(raster);
  result.pixels = has_palette ? grey_if_colourless(raster.pixels()) : raster.pixels();
  return result;
}

Bytes rewrite_png(ByteView original, const Pixels& image) {
  PngReader reader(original);
  PngRaster raster = reader.layout();
  require_same_shape(image, raster.shape);
  raster.has_alpha ? reader.read_rows(raster) : raster.allocate();
  raster.assign(image);
  PngParts parts(original);
  const Bytes fresh = write_png(raster, parts.packing());
  for (const ByteView part : {PngParts(fresh).data, parts.after}) {
    parts.before.insert(parts.before.end(), part.begin(), part.end());
  }
  return std::move(parts.before);
}

Bytes encode_new_png(const Pixels& image) {
  require_consistent(image);
  if (image.max_value != 255 && image.max_value != 65535) throw Error("a PNG has 8 or 16 bits");
  PngRaster raster{{image.width, image.height, image.channels, image.max_value}};
  raster.allocate();
  raster.assign(image);
  return write_png(raster, {});
}

}  // namespace stegpool
