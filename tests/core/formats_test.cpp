#include <array>

#include "stegpool/core/npy.h"
#include "stegpool/core/payload.h"
#include "stegpool/core/safetensors.h"
#include "support/support.h"

namespace stegpool {
namespace {

TEST(Payload, ConvertsEachUnitToBits) {
  const CoverSize cover{.elements = 1000, .nonzero_ac = 200};
  const std::pair<const char*, double> cases[] = {
      {"0.4bpnzac", 80}, {"0.4 bpnzAC", 80}, {"0.1bpc", 100}, {"2kB", 16000},
      {"1KiB", 8192},    {"7bits", 7},       {"0B", 0},       {"1e-2bpp", 10}};
  for (const auto& [text, bits] : cases) {
    EXPECT_DOUBLE_EQ(Payload::parse(text).bits(cover), bits) << text;
    EXPECT_DOUBLE_EQ(Payload::parse(Payload::parse(text).text()).bits(cover), bits) << text;
  }
}

TEST(Payload, RefusesWhatIsAmbiguous) {
  EXPECT_ERROR(Payload::parse("0.4"), "needs a unit");
  EXPECT_ERROR(Payload::parse("2kb"), "did you mean 'kB'");
  for (const char* text : {"", "bpc", "-1bpc", "nanbpc", "infbpc", "0,4bpc"}) {
    EXPECT_ERROR(Payload::parse(text), "is not a payload");
  }
}

TEST(Npy, RoundTripsAndRefusesAWrongLength) {
  const std::array<float, 6> values{1, 2, 3, 4, 5, 6};
  const std::string file = npy_header(std::array<std::size_t, 2>{2, 3}) +
                           std::string(text_of(bytes_of(std::span<const float>(values))));
  const NpyArray array = parse_npy(bytes_of(std::span(file)));
  EXPECT_THAT(array.shape, testing::ElementsAre(2, 3));
  EXPECT_THAT(array.values, testing::ElementsAreArray(values));
  for (std::size_t size = 0; size < file.size(); ++size) {
    EXPECT_THROW(parse_npy(bytes_of(std::span(file).first(size))), Error);
  }
}

Bytes small_tensor_file() {
  TensorFile file;
  file.set_format("example", 2);
  file.put("bytes", std::vector<std::uint8_t>{1, 2, 3});
  file.put("weights", std::vector<float>{1, 2, 3, 4}, {2, 2});
  return file.serialise();
}

TEST(TensorFile, RoundTripsAndChecksItsFormat) {
  const TensorFile file = TensorFile::parse(small_tensor_file());
  EXPECT_THAT(file.get<float>("weights"), testing::ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(file.shape("weights"), testing::ElementsAre(2, 2));
  EXPECT_EQ(file.require_format("example", 3), 2);
  EXPECT_ERROR(file.require_format("example", 1), "upgrade");
  EXPECT_ERROR(file.require_format("model", 2), "not a model file");
  EXPECT_ERROR(file.get<double>("weights"), "is F32, not F64");
}

TEST(TensorFile, GivesOnlyErrorsOnDamage) {
  const Bytes whole = small_tensor_file();
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THROW(TensorFile::parse(ByteView(whole).first(size)), Error);
  }
  Random random(Seed{1});
  for (int round = 0; round < 500; ++round) {
    Bytes damaged = whole;
    damaged[random.below(damaged.size())] = static_cast<std::uint8_t>(random.below(128));
    EXPECT_NO_THROW(test::error_from([&] { TensorFile::parse(damaged).get<float>("weights"); }));
  }
}

}  // namespace
}  // namespace stegpool
