#include <tiffio.h>

#include <algorithm>

#include "stegpool/image/pixels_file.h"
#include "support/support.h"

namespace stegpool {
namespace {

Bytes literal_file(std::string_view text) { return {text.begin(), text.end()}; }

Pixels smooth_pixels(std::size_t width, std::size_t height, std::size_t channels,
                     std::uint16_t white = 255) {
  Pixels image = allocate_pixels(width, height, channels, white);
  for (std::size_t i = 0; i < image.samples.size(); ++i) image.samples[i] = i / 5 * 3 % white;
  return image;
}

/// Flips random lowest bits, and expects to read exactly those samples back.
Bytes expect_carries(const Bytes& original, Random& random) {
  PixelFile file = decode_pixel_file(original);
  for (std::uint16_t& sample : file.pixels.samples) sample ^= random.below(2);
  Bytes changed = encode_pixel_file(file);
  EXPECT_TRUE(decode_pixel_file(changed).pixels == file.pixels);
  return changed;
}

struct TiffKind {
  int compression;
  bool tiled, planar, big_endian;
};

// libtiff lays out the pieces of a file with one more channel, which is alpha and all 0x55.
Bytes tiff_of(const Pixels& image, const TiffKind& kind) {
  constexpr std::size_t kSide = 16;
  const test::TemporaryFolder folder;
  TIFF* tiff = TIFFOpen((folder / "a.tif").c_str(), kind.big_endian ? "wb" : "wl8");
  const std::size_t stored = image.channels + 1;
  const std::size_t size = image.max_value > 255 ? 2 : 1;
  const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
  const auto set = [&](int tag, std::size_t value) { TIFFSetField(tiff, tag, unsigned(value)); };
  set(TIFFTAG_IMAGEWIDTH, image.width);
  set(TIFFTAG_IMAGELENGTH, image.height);
  set(TIFFTAG_BITSPERSAMPLE, 8 * size);
  set(TIFFTAG_SAMPLESPERPIXEL, stored);
  set(TIFFTAG_PHOTOMETRIC, image.channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  set(TIFFTAG_COMPRESSION, kind.compression);
  set(TIFFTAG_PLANARCONFIG, kind.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  set(kind.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, kSide);
  if (kind.tiled) set(TIFFTAG_TILEWIDTH, kSide);
  TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
  TIFFSetField(tiff, TIFFTAG_ARTIST, "the artist");

  const std::size_t width = kind.tiled ? kSide : image.width;
  const std::size_t step = kind.planar ? 1 : stored;
  std::map<std::size_t, Bytes> pieces;
  for (std::size_t i = 0; i < image.width * image.height * stored; ++i) {
    const std::size_t c = i % stored, x = i / stored % image.width, y = i / stored / image.width;
    const std::size_t row = (c / step * divide_up(image.height, kSide)) + y / kSide;
    Bytes& piece = pieces[row * divide_up(image.width, width) + x / width];
    piece.resize(width * (kind.tiled ? kSide : y % kSide + 1) * step * size);
    const std::uint16_t value = c < image.channels ? image.row(y)[x * image.channels + c] : 0x55;
    std::memcpy(&piece[((y % kSide * width + x % width) * step + c % step) * size], &value, size);
  }
  for (auto& [index, piece] : pieces) {
    (kind.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index, piece.data(),
                                                                tmsize_t(piece.size()));
  }
  TIFFClose(tiff);
  return read_file(folder / "a.tif");
}

TEST(PixelFile, EveryTiffLayoutCarries) {
  Random random(Seed{1});
  for (unsigned bits = 0; bits < 64; ++bits) {
    SCOPED_TRACE(bits);
    const Pixels image = smooth_pixels(1 + random.below(40), 1 + random.below(40),
                                       (bits & 1) != 0 ? 3 : 1, (bits & 2) != 0 ? 65535 : 255);
    const TiffKind kind{(bits & 4) != 0 ? COMPRESSION_LZW : COMPRESSION_NONE, (bits & 8) != 0,
                        (bits & 16) != 0, (bits & 32) != 0};
    const Bytes original = tiff_of(image, kind);
    ASSERT_TRUE(decode_pixel_file(original).pixels == image);
    const Bytes changed = expect_carries(original, random);
    EXPECT_THAT(std::string(text_of(changed)), testing::HasSubstr("the artist"));
    if (kind.compression == COMPRESSION_NONE) {
      EXPECT_EQ(changed, tiff_of(decode_pixel_file(changed).pixels, kind));
    }
  }
}

TEST(PixelFile, ACompressedTiffKeepsNoStripOfItsCover) {
  Random random(Seed{2});
  const Bytes original = tiff_of(smooth_pixels(64, 64, 1), {COMPRESSION_LZW, false, false, true});
  const std::string_view first_strip = text_of(original).substr(8, 100);
  EXPECT_EQ(text_of(expect_carries(original, random)).find(first_strip), std::string_view::npos);
}

TEST(PixelFile, PngsCarryAndKeepTheirTrailer) {
  Random random(Seed{3});
  for (unsigned bits = 0; bits < 16; ++bits) {
    const Pixels image = smooth_pixels(1 + random.below(40), 1 + random.below(40),
                                       (bits & 1) != 0 ? 3 : 1, (bits & 2) != 0 ? 65535 : 255);
    Bytes original = encode_new_png(image);
    original.push_back('!');
    EXPECT_TRUE(decode_pixel_file(original).pixels == image);
    EXPECT_EQ(expect_carries(original, random).back(), '!');
  }
}

TEST(PixelFile, ReadsPnmAsPeopleSaveIt) {
  using namespace std::string_view_literals;
  for (const auto text : {"P5 2 1 255\n\n\t"sv, "P5\r\n# a comment\r\n2 1\r\n255\r\n\n\t"sv,
                          "P2\n2 1\n255\n10 # ten\n 9\n"sv, "P5\n2\n1\n65535\n\0\n\0\t"sv}) {
    EXPECT_THAT(decode_pixel_file(literal_file(text)).pixels.samples, testing::ElementsAre(10, 9));
    Random random(Seed{4});
    EXPECT_EQ(text_of(expect_carries(literal_file(text), random)).substr(0, 10),
              text.substr(0, 10));
  }
  EXPECT_THAT(decode_pixel_file(literal_file("P1 3 1 011")).pixels.samples,
              testing::ElementsAre(1, 0, 0));
}

TEST(PixelFile, RefusesWhatItCannotWrite) {
  EXPECT_ERROR(encode_pixel_file(decode_pixel_file(literal_file("P2 1 1 15 3"))), "fewer than 8");
  PixelFile file = decode_pixel_file(encode_new_png(smooth_pixels(4, 4, 1)));
  file.pixels.samples[0] = 256;
  EXPECT_ERROR(encode_pixel_file(file), "above the image's maximum");
  file.pixels = smooth_pixels(2, 8, 1);
  EXPECT_ERROR(encode_pixel_file(file), "size or depth");
}

TEST(PixelFile, RefusesHugeImagesFromTheirHeader) {
  EXPECT_ERROR(decode_pixel_file(literal_file("P5 20000 20000 255 ")), "250 megapixels");
  EXPECT_ERROR(decode_pixel_file(literal_file("P6 15000 15000 255 abc")), "cut short");
}

TEST(PixelFile, DamageGivesAnErrorOrAnImage) {
  Random random(Seed{5});
  const Pixels image = smooth_pixels(9, 7, 3);
  for (const Bytes& original : {encode_new_png(image), literal_file("P3 2 1 255 1 2 3 4 5 6"),
                                tiff_of(image, {COMPRESSION_LZW, false, false, true})}) {
    EXPECT_ERROR(decode_pixel_file({original.begin(), original.begin() + 16}), "damaged");
    for (int trial = 0; trial < 200; ++trial) {
      Bytes file = original;
      file[random.below(file.size())] ^= 1 << random.below(8);
      test::error_from([&] { encode_pixel_file(decode_pixel_file(file)); });
    }
  }
}

TEST(PixelFile, OrdinaryFilesCarryOrSayWhyNot) {
  SKIP_WITHOUT_TEST_DATA();
  Random random(Seed{6});
  std::vector<std::string> refused;
  for (const auto& entry : std::filesystem::directory_iterator(test::data_path("ordinary"))) {
    SCOPED_TRACE(entry.path());
    if (pixel_format_of(read_start(entry.path(), 18)).empty()) continue;
    const PixelFile file = read_pixel_file(entry.path());
    if (file.obstacle.empty()) {
      expect_carries(file.original, random);
    } else {
      EXPECT_EQ(file.obstacle, "it has a palette");
      refused.push_back(entry.path().filename());
    }
  }
  EXPECT_THAT(refused, testing::IsSupersetOf({"palette8_rle.bmp", "palette_transparency.png"}));
  EXPECT_LE(refused.size(), 3);
}

TEST(Pixels, HalvingUsesTheBicubicTaps) {
  constexpr std::array kTaps = {-3, -9, 29, 111, 111, 29, -9, -3};  // over 256
  Random random(Seed{7});
  Pixels image = allocate_pixels(45, 21, 3);
  for (std::uint16_t& sample : image.samples) sample = random.below(256);
  test::on_every_target([&] {
    const Pixels half = halve(image);
    ASSERT_EQ(half.samples.size(), 22 * 10 * 3);
    for (std::size_t i = 6; i < 60; ++i) {
      int sum = 32768;
      for (std::size_t k = 0; k < 64; ++k) {
        sum +=
            kTaps[k / 8] * kTaps[k % 8] * image.row(7 + k / 8)[(i / 3 * 2 + k % 8 - 3) * 3 + i % 3];
      }
      EXPECT_EQ(half.row(5)[i], std::clamp(sum >> 16, 0, 255));
    }
  });
}

}  // namespace
}  // namespace stegpool
