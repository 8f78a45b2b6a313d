#include <algorithm>
#include <array>
#include <cstring>

#include "stegpool/core/error.h"
#include "stegpool/core/interrupt.h"
#include "stegpool/image/pixels_codecs.h"
#include "stegpool/image/tiff_session.h"

namespace stegpool {
namespace {

/// How a TIFF's samples are cut into pieces, which are strips or tiles.
class TiffPieces {
 public:
  explicit TiffPieces(const TiffSession& file)
      : file_(file),
        tiled_(TIFFIsTiled(file.get()) != 0),
        photometric_(file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC)),
        bits_(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
        stored_channels_(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
        planar_(file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
    const auto number = [&](std::uint32_t tag) { return file.field<std::uint32_t>(tag); };
    shape_ = {number(TIFFTAG_IMAGEWIDTH), number(TIFFTAG_IMAGELENGTH),
              photometric_ == PHOTOMETRIC_RGB ? 3U : 1U,
              static_cast<std::uint16_t>(bits_ == 16 ? 65535 : 255)};
    require_pixel_count(shape_.width, shape_.height);
    width_ = tiled_ ? number(TIFFTAG_TILEWIDTH) : shape_.width;
    height_ = tiled_ ? number(TIFFTAG_TILELENGTH)
                     : std::min<std::size_t>(number(TIFFTAG_ROWSPERSTRIP), shape_.height);
    require_pixel_count(width_, height_);
    constexpr std::size_t kMostChannels = 8;
    if (bits_ > 16 || stored_channels_ > kMostChannels ||
        file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_UINT) {
      throw Error(
          "the TIFF's samples are signed, floating-point or too many: convert it to 16 bits");
    }
  }

  const Pixels& shape() const { return shape_; }
  bool has_palette() const { return photometric_ == PHOTOMETRIC_PALETTE; }
  bool is_shallow() const { return bits_ < 8; }
  bool is_grey_or_rgb() const {
    return (photometric_ == PHOTOMETRIC_MINISBLACK || photometric_ == PHOTOMETRIC_RGB) &&
           (bits_ == 8 || bits_ == 16) && stored_channels_ >= shape_.channels;
  }
  std::size_t stored_count() const {
    return tiled_ ? TIFFNumberOfTiles(file_.get()) : TIFFNumberOfStrips(file_.get());
  }

  /// Decodes each piece that holds colour, calls `visit(sample, its bytes)` for the samples of
  /// `image` in it, and then encodes it into `output`, if there is one.
  template <class Image, class Visit>
  void pair_with(Image& image, Visit visit, const TiffSession* output = nullptr) const {
    const std::size_t across = divide_up(shape_.width, width_);
    const std::size_t in_plane = across * divide_up(shape_.height, height_);
    const std::size_t colours = planar_ ? 1 : shape_.channels;
    const std::size_t size = bits_ / 8;
    const std::size_t step = size * (planar_ ? 1 : stored_channels_);
    Buffer<std::uint8_t> piece(width_ * height_ * step);
    for (std::size_t i = 0; i < in_plane * shape_.channels / colours; ++i) {
      check_interrupt();
      const std::size_t left = i % across * width_;
      const std::size_t top = i % in_plane / across * height_;
      const std::size_t rows = std::min(height_, shape_.height - top);
      const std::size_t columns = std::min(width_, shape_.width - left);
      const auto bytes = static_cast<tmsize_t>((tiled_ ? height_ : rows) * width_ * step);
      const auto read = tiled_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
      file_.require(read(file_.get(), i, piece.data(), bytes) == bytes);
      for (std::size_t y = 0; y < rows; ++y) {
        auto* sample = &image.row(top + y)[left * shape_.channels + i / in_plane];
        std::uint8_t* stored = &piece[y * width_ * step];
        for (std::size_t x = 0; x < columns; ++x, sample += shape_.channels, stored += step) {
          for (std::size_t c = 0; c < colours; ++c) visit(sample[c], stored + c * size);
        }
      }
      const auto write = tiled_ ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
      if (output != nullptr) output->require(write(output->get(), i, piece.data(), bytes) == bytes);
    }
  }

 private:
  const TiffSession& file_;
  bool tiled_;
  std::uint16_t photometric_, bits_, stored_channels_;
  bool planar_;
  Pixels shape_;
  std::size_t width_ = 0, height_ = 0;
};

bool is_lossless(const TiffSession& file) {
  constexpr std::array kLossless = {COMPRESSION_NONE,         COMPRESSION_LZW,  COMPRESSION_DEFLATE,
                                    COMPRESSION_PACKBITS,     COMPRESSION_LZMA, COMPRESSION_ZSTD,
                                    COMPRESSION_ADOBE_DEFLATE};
  return std::ranges::count(kLossless, file.field<std::uint16_t>(TIFFTAG_COMPRESSION)) > 0;
}

// Palettes, bilevel, YCbCr, CMYK and Lab, through libtiff's own conversion to 8-bit RGB.
Pixels convert_tiff(const TiffSession& file, const Pixels& shape) {
  std::array<char, 1024> cause{};
  if (TIFFRGBAImageOK(file.get(), cause.data()) == 0) {
    throw Error("this kind of TIFF is not supported ({}): save it as a PNG", cause.data());
  }
  Buffer<std::uint32_t> packed(shape.width * shape.height);
  // Asking for the file's own orientation leaves the rows as they are stored.
  file.require(TIFFReadRGBAImageOriented(file.get(), shape.width, shape.height, packed.data(),
                                         file.field<std::uint16_t>(TIFFTAG_ORIENTATION), 1) != 0);
  Pixels image = allocate_pixels(shape.width, shape.height, 3);
  for (std::size_t i = 0; i < image.samples.size(); ++i) {
    image.samples[i] = (packed[i / 3] >> (8 * (i % 3))) & 0xff;
  }
  return grey_if_colourless(std::move(image));
}

struct TiffExtent {
  std::size_t begin, end;
};

// Where the pieces lie, with neighbours joined.
std::vector<TiffExtent> occupied_extents(const TiffSession& file, std::size_t count,
                                         std::size_t file_size) {
  std::vector<TiffExtent> pieces;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t begin = TIFFGetStrileOffset(file.get(), i);
    const std::size_t size = TIFFGetStrileByteCount(file.get(), i);
    file.require(begin <= file_size && size <= file_size - begin);
    pieces.push_back({begin, begin + size});
  }
  std::ranges::sort(pieces, {}, &TiffExtent::begin);
  std::vector<TiffExtent> joined = {pieces.front()};
  for (const TiffExtent& piece : std::span(pieces).subspan(1)) {
    if (piece.begin < joined.back().end) throw Error("the TIFF's strips overlap: save it again");
    if (piece.begin > joined.back().end) joined.push_back(piece);
    joined.back().end = piece.end;
  }
  return joined;
}

// libtiff appends each piece that grew and leaves the old one, which is the cover's, in the file.
// This wipes the old pieces and moves the new ones into their room.
void repack_pieces(const TiffSession& output, std::size_t count, std::vector<TiffExtent> room,
                   std::size_t old_size, Bytes& file) {
  auto* offsets = output.field<std::uint64_t*>(TIFFTAG_STRIPOFFSETS);
  const Bytes written = file;
  file.resize(room.back().end == old_size ? room.back().begin : old_size);
  if (room.back().end == old_size) room.pop_back();
  for (const TiffExtent& extent : room)
    std::memset(&file[extent.begin], 0, extent.end - extent.begin);
  auto free = room.begin();
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t size = TIFFGetStrileByteCount(output.get(), i);
    while (free != room.end() && free->end - free->begin < size) ++free;
    const std::size_t place = free == room.end() ? file.size() : free->begin;
    if (free != room.end()) free->begin += size;
    file.resize(std::max(file.size(), place + size));
    std::copy_n(written.data() + offsets[i], size, file.data() + place);
    offsets[i] = place;
  }
}

}  // namespace

PixelFile decode_tiff(ByteView file) {
  const TiffSession session(file);
  const TiffPieces pieces(session);
  const Pixels& shape = pieces.shape();
  if (!pieces.is_grey_or_rgb()) {
    return {.pixels = convert_tiff(session, shape),
            .obstacle = pieces.has_palette()  ? kPaletteObstacle
                        : pieces.is_shallow() ? kShallowObstacle
                                              : "its samples are neither plain grey nor RGB"};
  }
  PixelFile result{
      .pixels = allocate_pixels(shape.width, shape.height, shape.channels, shape.max_value),
      .obstacle = is_lossless(session) ? "" : "its compression is lossy"};
  pieces.pair_with(result.pixels, [wide = shape.max_value > 255](auto& sample, auto* stored) {
    sample = *stored;
    if (wide) std::memcpy(&sample, stored, 2);
  });
  return result;
}

Bytes rewrite_tiff(ByteView original, const Pixels& image) {
  const TiffSession input(original);
  const TiffPieces pieces(input);
  require_same_shape(image, pieces.shape());
  const std::size_t count = pieces.stored_count();
  const std::vector<TiffExtent> room = occupied_extents(input, count, original.size());
  Bytes file(original.begin(), original.end());
  {
    const TiffSession output(&file);
    const auto store = [wide = image.max_value > 255](std::uint16_t sample, std::uint8_t* stored) {
      *stored = sample & 0xff;
      if (wide) std::memcpy(stored, &sample, 2);
    };
    pieces.pair_with(image, store, &output);
    // libtiff writes the offsets again only if a size changed.
    for (std::size_t i = 0; i < count; ++i) {
      if (TIFFGetStrileByteCount(input.get(), i) == TIFFGetStrileByteCount(output.get(), i))
        continue;
      repack_pieces(output, count, room, original.size(), file);
      break;
    }
    output.require(TIFFFlush(output.get()) != 0);
  }
  return file;
}

}  // namespace stegpool
