// Windows bitmaps. stb_image reads no run-length ones, and does not tell where the samples lie.

#include <algorithm>
#include <array>
#include <bit>

#include "stegpool/core/error.h"
#include "stegpool/image/pixels_codecs.h"

namespace stegpool {
namespace {

enum class BmpCoding { kPlain, kRuns8, kRuns4, kBitFields, kAlphaBitFields = 6 };
using BmpColour = std::array<std::uint8_t, 3>;

std::uint32_t bmp_number(ByteView file, std::size_t offset, std::size_t bytes) {
  if (offset + bytes > file.size()) throw_damaged("BMP", "it is cut short");
  std::uint32_t value = 0;
  for (std::size_t i = bytes; i > 0; --i) value = value << 8 | file[offset + i - 1];
  return value;
}

struct BmpHeader {
  std::size_t width = 0, height = 0, bits = 0, raster = 0;
  bool top_down = false;
  BmpCoding coding = BmpCoding::kPlain;
  std::array<std::uint32_t, 3> masks{};  ///< red, green, blue
  std::vector<BmpColour> palette;

  bool has_runs() const { return coding == BmpCoding::kRuns8 || coding == BmpCoding::kRuns4; }
  std::size_t stride() const { return 4 * divide_up(width * bits, 32); }
  std::size_t stored_row(std::size_t y) const { return top_down ? y : height - 1 - y; }
  std::size_t row_offset(std::size_t y) const { return raster + stored_row(y) * stride(); }

  /// The usual way to store a grey image: each index is its own level.
  bool is_grey_ramp() const {
    for (std::size_t i = 0; i < palette.size(); ++i) {
      if (std::ranges::count(palette[i], i) != 3) return false;
    }
    return palette.size() == 256;
  }
  bool has_byte_channels() const {
    const auto is_byte = [&](std::uint32_t mask) {
      const int shift = std::countr_zero(mask);
      return shift % 8 == 0 && shift < static_cast<int>(bits) && mask >> shift == 0xff;
    };
    return std::ranges::all_of(masks, is_byte) &&
           std::popcount(masks[0] | masks[1] | masks[2]) == 24;
  }
};

void read_bmp_colours(ByteView file, std::size_t header_size, BmpHeader& header) {
  constexpr std::size_t kFileHeader = 14;
  constexpr std::size_t kMasks = 54;
  if (header.bits <= 8) {
    const std::size_t entry = header_size == 12 ? 3 : 4;
    const std::size_t most = std::size_t{1} << header.bits;
    const std::size_t used = header_size >= 40 ? bmp_number(file, 46, 4) : 0;
    for (std::size_t i = 0; i < (used == 0 ? most : std::min(used, most)); ++i) {
      const std::uint32_t colour = bmp_number(file, kFileHeader + header_size + i * entry, 3);
      header.palette.push_back({static_cast<std::uint8_t>(colour >> 16),
                                static_cast<std::uint8_t>(colour >> 8),
                                static_cast<std::uint8_t>(colour)});
    }
  } else if (header.coding != BmpCoding::kPlain) {
    for (std::size_t c = 0; c < 3; ++c) header.masks[c] = bmp_number(file, kMasks + 4 * c, 4);
  } else if (header.bits == 16) {
    header.masks = {0x7c00, 0x3e0, 0x1f};
  } else {
    header.masks = {0xff0000, 0xff00, 0xff};
  }
}

bool is_known_bmp_kind(const BmpHeader& header) {
  switch (header.coding) {
    case BmpCoding::kPlain:
      return header.bits == 24 || (std::has_single_bit(header.bits) && header.bits <= 32);
    case BmpCoding::kRuns8:
      return header.bits == 8;
    case BmpCoding::kRuns4:
      return header.bits == 4;
    case BmpCoding::kBitFields:
    case BmpCoding::kAlphaBitFields:
      return header.bits == 16 || header.bits == 32;
  }
  return false;
}

BmpHeader parse_bmp_header(ByteView file) {
  BmpHeader header{.raster = bmp_number(file, 10, 4)};
  const std::size_t size = bmp_number(file, 14, 4);
  const std::size_t field = size == 12 ? 2 : 4;
  const std::int64_t height = static_cast<std::int32_t>(bmp_number(file, 18 + field, field));
  header.width = bmp_number(file, 18, field);
  header.height = std::abs(height);
  header.top_down = height < 0;
  header.bits = bmp_number(file, 20 + 2 * field, 2);
  if (size >= 20) header.coding = static_cast<BmpCoding>(bmp_number(file, 30, 4));
  require_pixel_count(header.width, header.height);
  if (!is_known_bmp_kind(header)) {
    throw Error("this kind of BMP ({} bits, compression {}) is not supported: save it as a PNG",
                header.bits, static_cast<int>(header.coding));
  }
  if (!header.has_runs() && header.raster + header.height * header.stride() > file.size()) {
    throw_damaged("BMP", "it is cut short");
  }
  read_bmp_colours(file, size, header);
  return header;
}

std::uint8_t packed_index(const std::uint8_t* bytes, std::size_t i, std::size_t bits) {
  return (bytes[i * bits / 8] >> (8 - bits - i * bits % 8)) & ((1U << bits) - 1);
}

// Pixels that the runs skip take the palette's first colour.
void expand_bmp_runs(ByteView file, const BmpHeader& header, Pixels& indices) {
  enum Escape { kEndOfRow, kEndOfRuns, kJump };
  std::ranges::fill(indices.samples, 0);
  std::size_t position = header.raster;
  const auto next = [&] { return static_cast<std::uint8_t>(bmp_number(file, position++, 1)); };
  for (std::size_t x = 0, y = 0; y < header.height;) {
    const auto put = [&](std::uint8_t index) {
      if (x < header.width) indices.row(header.stored_row(y))[x++] = index;
    };
    const std::uint8_t count = next();
    const std::uint8_t code = next();
    if (count > 0) {
      for (std::size_t i = 0; i < count; ++i) {
        put(packed_index(&code, i % (8 / header.bits), header.bits));
      }
    } else if (code == kEndOfRuns) {
      break;
    } else if (code == kEndOfRow) {
      x = 0;
      ++y;
    } else if (code == kJump) {
      x += next();
      y += next();
    } else {
      const std::size_t bytes = 2 * divide_up(code * header.bits, 16);
      bmp_number(file, position + bytes - 1, 1);
      for (std::size_t i = 0; i < code; ++i) put(packed_index(&file[position], i, header.bits));
      position += bytes;
    }
  }
}

Pixels read_bmp_palette_image(ByteView file, const BmpHeader& header) {
  Pixels indices = allocate_pixels(header.width, header.height, 1);
  if (header.has_runs()) expand_bmp_runs(file, header, indices);
  for (std::size_t y = 0; y < header.height && !header.has_runs(); ++y) {
    const std::uint8_t* stored = &file[header.row_offset(y)];
    const std::span<std::uint16_t> row = indices.row(y);
    for (std::size_t x = 0; x < row.size(); ++x) row[x] = packed_index(stored, x, header.bits);
  }
  if (header.is_grey_ramp()) return indices;
  Pixels image = allocate_pixels(header.width, header.height, 3);
  for (std::size_t i = 0; i < indices.samples.size(); ++i) {
    if (indices.samples[i] >= header.palette.size()) throw_damaged("BMP", "a colour is missing");
    std::ranges::copy(header.palette[indices.samples[i]], &image.samples[3 * i]);
  }
  return grey_if_colourless(std::move(image));
}

Pixels read_bmp_colour_image(ByteView file, const BmpHeader& header) {
  Pixels image = allocate_pixels(header.width, header.height, 3);
  const std::size_t bytes = header.bits / 8;
  for (std::size_t c = 0; c < 3; ++c) {
    const std::uint32_t mask = header.masks[c];
    if (mask == 0) throw_damaged("BMP", "a colour has no bits");
    const int shift = std::countr_zero(mask);
    const std::uint64_t white = mask >> shift;
    for (std::size_t y = 0; y < header.height; ++y) {
      const std::size_t offset = header.row_offset(y);
      const std::span<std::uint16_t> row = image.row(y);
      for (std::size_t x = 0; x < header.width; ++x) {
        const std::uint64_t level = (bmp_number(file, offset + x * bytes, bytes) & mask) >> shift;
        row[3 * x + c] = white == 255 ? level : (level * 255 + white / 2) / white;
      }
    }
  }
  return image;
}

}  // namespace

PixelFile decode_bmp(ByteView file) {
  const BmpHeader header = parse_bmp_header(file);
  if (header.bits > 8) {
    return {.pixels = read_bmp_colour_image(file, header),
            .obstacle = header.has_byte_channels() ? "" : "its samples are not 8 bits each"};
  }
  return {.pixels = read_bmp_palette_image(file, header),
          .obstacle = !header.is_grey_ramp() ? kPaletteObstacle
                      : header.has_runs()    ? "it is run-length coded"
                                             : ""};
}

Bytes rewrite_bmp(ByteView original, const Pixels& image) {
  const BmpHeader header = parse_bmp_header(original);
  const bool grey = header.bits == 8;
  require_same_shape(image, {header.width, header.height, grey ? 1U : 3U});
  Bytes file(original.begin(), original.end());
  for (std::size_t y = 0; y < image.height; ++y) {
    const std::span<const std::uint16_t> row = image.row(y);
    for (std::size_t c = 0; c < image.channels; ++c) {
      const std::size_t byte = grey ? 0 : std::countr_zero(header.masks[c]) / 8;
      std::uint8_t* stored = &file[header.row_offset(y) + byte];
      for (std::size_t x = 0; x < image.width; ++x) {
        stored[x * header.bits / 8] = row[x * image.channels + c];
      }
    }
  }
  return file;
}

}  // namespace stegpool
