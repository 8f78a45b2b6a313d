#include "image/jpeg_samples.h"
#include "stegpool/image/jpeg_layout.h"

namespace stegpool::test {
namespace {

using namespace std::string_view_literals;

const std::vector<std::pair<const char*, JpegSettings>> kCodings = {
    {"baseline", [](auto&) {}},
    {"optimised", [](auto& c) { c.optimize_coding = TRUE; }},
    {"restarts", [](auto& c) { c.restart_interval = 3; }},
    {"progressive", [](auto& c) { jpeg_simple_progression(&c); }},
    {"progressive, an interval for each scan",
     [](auto& c) {
       jpeg_simple_progression(&c);
       c.restart_in_rows = 1;
     }},
    {"a scan for each component",
     [](auto& c) {
       static const jpeg_scan_info script[] = {{1, {0}, 0, 63}, {1, {1}, 0, 63}, {1, {2}, 0, 63}};
       c.scan_info = script;
       c.num_scans = 3;
       c.optimize_coding = TRUE;
     }},
    {"arithmetic", [](auto& c) { c.arith_code = TRUE; }},
    {"progressive arithmetic",
     [](auto& c) {
       jpeg_simple_progression(&c);
       c.arith_code = TRUE;
       c.restart_interval = 5;
     }},
};

TEST(JpegWrite, AChangedFileIsWhatLibjpegWouldWrite) {
  Random random(Seed{1});
  for (int round = 0; round < 12; ++round) {
    // Whole MCUs, since libjpeg would make up new filler blocks.
    const std::size_t across = std::size_t{1} << random.below(3);
    const std::size_t down = 1 + random.below(2);
    const Seed seed{random.next()};
    const Bytes plain = colour_jpeg(8 * across * (1 + random.below(12)) - random.below(4),
                                    8 * down * (1 + random.below(12)), across, down, seed);
    for (const auto& [name, settings] : kCodings) {
      Jpeg image = decode_jpeg(transcode(plain, settings));
      disturb(image, seed);
      EXPECT_EQ(encode_jpeg(image), transcode(encode_new_jpeg(image.components), settings)) << name;
    }
  }
}

TEST(JpegWrite, AnyGeometryRoundTrips) {
  Random random(Seed{2});
  for (int round = 0; round < 20; ++round) {
    const Seed seed{random.next()};
    const Bytes plain = colour_jpeg(1 + random.below(90), 1 + random.below(90), 1 + random.below(4),
                                    1 + random.below(2), seed);
    for (const auto& [name, settings] : kCodings) {
      const Bytes file = transcode(plain, settings);
      Jpeg image = decode_jpeg(file);
      EXPECT_EQ(encode_jpeg(image), file) << name;
      disturb(image, seed);
      EXPECT_EQ(decode_jpeg(encode_jpeg(image)).components, image.components) << name;
    }
  }
}

TEST(JpegWrite, KeepsFillerBlocks) {
  Bytes file = colour_jpeg(48, 48, 2, 2, Seed{3});
  const std::size_t frame = find_marker(file, '\xc0');
  file[frame + 6] = file[frame + 8] = 40;  // the last blocks now only fill their MCUs
  const Jpeg image = decode_jpeg(file);
  EXPECT_EQ(image.luminance().block_cols(), 5U);
  EXPECT_EQ(encode_jpeg(image), file);
}

TEST(JpegWrite, KeepsPaddingOfZeros) {
  CoefficientPlane flat = synthetic_plane(8, 8, Seed{});
  std::ranges::fill(flat.coefficients, 0);
  Bytes file = encode_new_jpeg({&flat, 1});
  ASSERT_EQ(file[file.size() - 3], 0b00'1010'11);
  file[file.size() - 3] = 0b00'1010'00;
  EXPECT_EQ(encode_jpeg(decode_jpeg(file)), file);
}

TEST(JpegWrite, KeepsOddBytesAroundTheScan) {
  Bytes file = colour_jpeg(40, 40, 1, 1, Seed{4});
  insert(file, file.size() - 2, "\xff\xff");
  insert(file, find_marker(file, '\xc0'), std::string(40, 'p'));
  insert(file, file.size(), "trailer\xff\xd9");
  Jpeg image = decode_jpeg(file);
  EXPECT_EQ(encode_jpeg(image), file);
  disturb(image, Seed{});
  const Bytes changed = encode_jpeg(image);
  const std::size_t header = parse_jpeg_layout(file).scans[0].data.begin;
  EXPECT_TRUE(text_of(changed).starts_with(text_of(file).substr(0, header)));
  EXPECT_TRUE(text_of(changed).ends_with("\xff\xff\xff\xd9trailer\xff\xd9"));
}

TEST(JpegWrite, AMultiPictureIndexFollowsItsPictures) {
  const auto indexed = [](Bytes first) {
    const auto word = [](std::size_t value) {
      return std::string{0, 0, static_cast<char>(value >> 8), static_cast<char>(value)};
    };
    const std::size_t size = first.size() + 66;
    insert(first, 2,
           std::string("\xff\xe2\0\x40MPF\0MM\0*\0\0\0\x08\0\x01\xb0\x02\0\x07"sv) + word(32) +
               word(26) + word(0) + word(0) + word(size) + word(0) + word(0) + word(0) + word(6) +
               word(size - 10) + word(0));
    insert(first, first.size(), "second");
    return first;
  };
  const Bytes plain = transcode(colour_jpeg(64, 64, 2, 2, Seed{5}), kCodings[1].second);
  Jpeg alone = decode_jpeg(plain);
  Jpeg stereo = decode_jpeg(indexed(plain));
  disturb(alone, Seed{});
  disturb(stereo, Seed{});
  ASSERT_NE(encode_jpeg(alone).size(), plain.size());
  EXPECT_EQ(encode_jpeg(stereo), indexed(encode_jpeg(alone)));
}

TEST(JpegWrite, RefusesWhatTheFileCannotHold) {
  const Bytes plain = colour_jpeg(32, 32, 1, 1, Seed{6});
  for (const auto& [name, settings] : kCodings) {
    Jpeg image = decode_jpeg(transcode(plain, settings));
    image.luminance().coefficients[9] = -1023;
    EXPECT_EQ(decode_jpeg(encode_jpeg(image)).components, image.components) << name;
    image.luminance().coefficients[9] = -1024;
    EXPECT_ERROR(encode_jpeg(image), "too large") << name;
    image.luminance().coefficients[9] = 0;
    image.luminance().coefficients[0] = 32000;
    EXPECT_ERROR(encode_jpeg(image), "too large") << name;
    EXPECT_ERROR(encode_new_jpeg(image.components), "too large");
  }
  Jpeg image = decode_jpeg(plain);
  image.luminance().coefficients.pop_back();
  EXPECT_ERROR(encode_jpeg(image), "with 1023 coefficients");
  image.luminance().quant[1] += 1;
  EXPECT_ERROR(encode_jpeg(image), "quantisation tables");

  image = decode_jpeg(transcode(plain, [](auto& c) {
    jpeg_simple_progression(&c);
    --c.num_scans;  // drops the last bit of the luminance
  }));
  image.luminance().coefficients[9] = 1;
  EXPECT_ERROR(encode_jpeg(image), "leave out some bits");
}

TEST(JpegWrite, OrdinaryFilesComeBackIdenticalAndTakeChanges) {
  SKIP_WITHOUT_TEST_DATA();
  int written = 0;
  for (const auto& entry : std::filesystem::directory_iterator(data_path("ordinary"))) {
    const std::string name = entry.path().filename();
    const Bytes file = read_file(entry.path());
    if (!looks_like_jpeg(file) || name.starts_with("12bit") || name.starts_with("lossless"))
      continue;
    Jpeg image = decode_jpeg(file);
    const Bytes same = encode_jpeg(image);
    if (parse_jpeg_layout(file).progressive) {
      EXPECT_TRUE(decode_jpeg(same).components == image.components) << name;
    } else {
      EXPECT_TRUE(same == file) << name;
    }
    ++written;
    if (file.size() > 500'000) continue;
    disturb(image, Seed{7});
    const Jpeg changed = decode_jpeg(encode_jpeg(image));
    EXPECT_TRUE(changed.components == image.components) << name;
    EXPECT_EQ(text_of(trailer_of(changed).bytes), text_of(trailer_of(image).bytes)) << name;
  }
  EXPECT_EQ(written, 36);
}

}  // namespace
}  // namespace stegpool::test
