#include "image/jpeg_samples.h"

namespace stegpool::test {
namespace {

Bytes grey_jpeg() {
  const CoefficientPlane plane = synthetic_plane(96, 64, Seed{1});
  return encode_new_jpeg({&plane, 1});
}

TEST(JpegRead, BlocksAndTablesAreInRowMajorOrder) {
  CoefficientPlane plane = synthetic_plane(19, 8, Seed{});
  std::ranges::fill(plane.coefficients, 0);
  plane.coefficients[1] = 1;  // row 0, column 1: the first AC coefficient in a file
  const Bytes file = encode_new_jpeg({&plane, 1});
  EXPECT_EQ(file[find_marker(file, '\xdb') + 6], plane.quant[1]);
  EXPECT_EQ(file[find_marker(file, '\xda') + 10], 0b00'00'1'101);  // no DC; 1 at once; end of block
  EXPECT_EQ(decode_luminance(file), plane);
}

TEST(JpegRead, TheTrailerStartsAtTheFirstEndOfImage) {
  Bytes file = grey_jpeg();
  EXPECT_TRUE(trailer_of(decode_jpeg(file)).bytes.empty());
  const std::size_t size = file.size();
  insert(file, size, "PK\xff\xd9");
  const Jpeg image = decode_jpeg(file);
  EXPECT_EQ(trailer_of(image).offset, size);
  EXPECT_EQ(text_of(trailer_of(image).bytes), "PK\xff\xd9");
}

TEST(JpegRead, HarmlessOdditiesChangeNothing) {
  Bytes file = grey_jpeg();
  file[11] = 7;                             // the JFIF version
  file[find_marker(file, '\xda') + 8] = 0;  // the end of the band
  insert(file, file.size() - 2, std::string(300, '\0'));
  insert(file, find_marker(file, '\xc4'), std::string(100, 'x'));
  EXPECT_EQ(decode_luminance(file), decode_luminance(grey_jpeg()));
}

TEST(JpegRead, MotionJpegUsesTheStandardTables) {
  Bytes file = grey_jpeg();
  file.erase(file.begin() + find_marker(file, '\xc4'), file.begin() + find_marker(file, '\xda'));
  EXPECT_EQ(decode_luminance(file), decode_luminance(grey_jpeg()));
  EXPECT_EQ(encode_jpeg(decode_jpeg(file)), file);
}

TEST(JpegRead, RefusesByName) {
  const auto patched = [](std::size_t offset, const Bytes& bytes) {
    Bytes file = grey_jpeg();
    std::ranges::copy(bytes, file.begin() + find_marker(file, '\xc0') + offset);
    return file;
  };
  EXPECT_ERROR(decode_jpeg({}), "not a JPEG");
  EXPECT_ERROR(decode_jpeg(patched(1, {0xc3})), "lossless JPEG");
  EXPECT_ERROR(decode_jpeg(patched(4, {12})), "12-bit JPEG");
  EXPECT_ERROR(decode_jpeg(patched(5, {0xf0, 0, 0xf0, 0})), "250 megapixels");
  EXPECT_ERROR(decode_jpeg(patched(5, {0x30, 0, 0x30, 0})), "damaged");

  Bytes file = grey_jpeg();
  const std::string scan(text_of(file).substr(find_marker(file, '\xda'), 12));
  for (std::size_t i = 0; i < kMaxJpegScans; ++i) insert(file, file.size() - 2, scan);
  EXPECT_ERROR(decode_jpeg(file), "256 scans");
}

TEST(JpegRead, MissingOrSurplusDataIsAnError) {
  const Bytes whole = grey_jpeg();
  for (std::size_t size = 3; size < whole.size(); size += 7) {
    EXPECT_ERROR(decode_jpeg({whole.begin(), whole.begin() + size}), "truncated");
  }
  Bytes file = whole;
  file.erase(file.end() - 200, file.end() - 2);
  EXPECT_ERROR(decode_jpeg(file), "damaged");
  file = whole;
  insert(file, file.size() - 2, std::string(200, 'x'));
  EXPECT_ERROR(decode_jpeg(file), "damaged");
}

TEST(JpegRead, ADamagedFileIsRefusedOrWrittenBackFaithfully) {
  const Bytes plain = colour_jpeg(40, 24, 2, 2, Seed{2});
  const std::array<Bytes, 3> files = {
      plain, transcode(plain, [](auto& c) { jpeg_simple_progression(&c); }),
      transcode(plain, [](auto& c) { c.optimize_coding = TRUE, c.restart_interval = 2; })};
  Random random(Seed{3});
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    Bytes file = files[round % files.size()];
    file[random.below(file.size())] ^= 1 << random.below(8);
    Jpeg image;
    Bytes again;
    if (error_from([&] { again = encode_jpeg(image = decode_jpeg(file)); }) != "no error") continue;
    ASSERT_EQ(decode_jpeg(again).components, image.components) << round;
    ++accepted;
  }
  EXPECT_GT(accepted, 300);
}

}  // namespace
}  // namespace stegpool::test
