#include "stegpool/message/frame.h"

#include "stegpool/core/vector_targets.h"
#include "stegpool/embed/cost_profile.h"
#include "stegpool/message/passphrase.h"
#include "support/support.h"

namespace stegpool::test {
namespace {

const Key kKey(std::array<std::uint8_t, 32>{1});
const HidingMethod kTrellis = jpeg_method(cost_method("juniward"));

Header header_with(std::uint8_t nonce) { return {.nonce = {nonce}, .message = 7, .parts = 1}; }

std::optional<Bytes> part_in(std::span<const std::int16_t> values, const Key& key = kKey) {
  const std::optional<Frame> frame = extract_frame(values, key);
  return frame ? frame->part : std::nullopt;
}

TEST(Header, HasItsFixedSizeAndKeepsEveryField) {
  const Header header{
      {1, 2, 3},  255, (1ULL << 48) - 1, kMostParts - 1, kMostParts, kLongestPart, 16,
      0xfedcba98, 31};
  const Bytes bytes = header.encrypt(kKey);
  EXPECT_EQ(bytes.size(), kHeaderBytes);
  EXPECT_LE(kFramingBytes, 64U);
  EXPECT_EQ(Header::decrypt(bytes, kKey), header);
  EXPECT_FALSE(Header::decrypt(bytes, Key(std::array<std::uint8_t, 32>{2})));
}

TEST(Header, NoBitRepeatsFromOneNonceToTheNext) {
  Random random(Seed{1});
  std::array<int, 8 * kHeaderBytes> ones{};
  for (int round = 0; round < 1000; ++round) {
    Header header = header_with(0);
    for (std::uint8_t& byte : header.nonce) byte = random.next();
    const Bytes bytes = header.encrypt(kKey);
    for (std::size_t i = 0; i < ones.size(); ++i) ones[i] += bytes[i / 8] >> i % 8 & 1;
  }
  for (const int count : ones) EXPECT_NEAR(count, 500, 80);
}

TEST(Frame, EveryLengthUpToTheLongestRoundTrips) {
  const CoefficientPlane cover = synthetic_plane(104, 100, Seed{2});
  const Costs costs = cost_method("juniward").costs(cover);
  const std::size_t longest =
      longest_part(costs.size(), CostProfile(costs).capacity(), kTrellis).value();
  ASSERT_GT(longest, 500U);
  for (std::size_t left = longest;; left -= left < 20 ? 1 : left / 5) {
    const Bytes part(left, 'x');
    Buffer<std::int16_t> stego = cover.coefficients;
    embed_frame(stego, costs, kTrellis, kKey, header_with(left), part);
    ASSERT_EQ(part_in(stego), part) << left;
    for (std::size_t i = 0; i < stego.size(); ++i) {
      ASSERT_LE(std::abs(stego[i] - cover.coefficients[i]), costs.up()[i] < kWetCost ? 1 : 0);
    }
    if (left == 0) break;
  }
}

TEST(Frame, WhatOneVectorTargetHidesEveryOtherReveals) {
  const CoefficientPlane cover = synthetic_plane(128, 128, Seed{3});
  const Bytes part(150, 'x');
  std::vector<Buffer<std::int16_t>> stegos;
  on_every_target([&] {
    embed_frame(stegos.emplace_back(cover.coefficients), cost_method("juniward").costs(cover),
                kTrellis, kKey, header_with(1), part);
  });
  ASSERT_EQ(stegos.size(), vector_targets().size());
  on_every_target([&] {
    for (const auto& stego : stegos) EXPECT_EQ(part_in(stego), part);
  });
}

TEST(Frame, ADamagedValueNeverGivesAWrongPart) {
  const CoefficientPlane cover = synthetic_plane(104, 104, Seed{4});
  Buffer<std::int16_t> stego = cover.coefficients;
  embed_frame(stego, cost_method("juniward").costs(cover), kTrellis, kKey, header_with(1),
              Bytes(40, 'x'));
  EXPECT_FALSE(extract_frame(cover.coefficients, kKey));
  EXPECT_FALSE(extract_frame(stego, Key(std::array<std::uint8_t, 32>{2})));
  for (std::size_t i = 0; i < stego.size(); i += 41) {
    stego[i] ^= 1;
    std::optional<Bytes> part;
    error_from([&] { part = part_in(stego); });  // damage to the version is an Error
    EXPECT_FALSE(part) << i;
    stego[i] ^= 1;
  }
}

TEST(Frame, RetriesWhenWetValuesStandInTheWay) {
  Random random(Seed{5});
  Buffer<float> map(40'000);
  for (float& cost : map) cost = random.below(4) == 0 ? 1 : kWetCost;
  const Bytes part(1330, 'x');  // far past the safe load
  std::uint64_t retries = 0;
  for (std::uint8_t nonce = 0; nonce < 12; ++nonce) {
    Buffer<std::int16_t> stego(map.size(), 0);
    embed_frame(stego, Costs(map), kTrellis, kKey, header_with(nonce), part);
    EXPECT_EQ(part_in(stego), part);
    retries += extract_frame(stego, kKey).value().header.retry;
  }
  EXPECT_GT(retries, 0U);
}

TEST(Frame, MatrixCodingChangesOnlyLowestBitsAndFewerThanSubstitution) {
  Random random(Seed{6});
  Buffer<std::int16_t> cover(30'000);
  for (std::int16_t& value : cover) value = static_cast<std::int16_t>(random.next());
  const Costs even(Buffer<float>(cover.size(), 1));
  const auto changes = [&](const HidingMethod& method, std::size_t length) {
    Buffer<std::int16_t> stego = cover;
    const Bytes part(length, 'x');
    const std::size_t count = embed_frame(stego, even, method, kKey, header_with(1), part);
    EXPECT_EQ(part_in(stego), part);
    for (std::size_t i = 0; i < cover.size(); ++i) EXPECT_EQ(stego[i] | 1, cover[i] | 1);
    return count;
  };
  const HidingMethod lsb = matrix_method("lsb", 1, 1);
  const HidingMethod matrix = matrix_method("matrix", 2, kMaxMatrixK);
  EXPECT_LT(2 * changes(matrix, 300), changes(lsb, 300));
  for (const HidingMethod& method : {lsb, matrix}) {
    changes(method, 0);
    changes(method, longest_part(cover.size(), CostProfile(even).capacity(), method).value());
  }
}

TEST(Passphrase, IsTheSameHoweverTheFileWasSaved) {
  using namespace std::string_view_literals;
  const auto in = [](std::string_view file) { return passphrase_in(bytes_of(std::span(file))); };
  for (const auto file : {"p \xc3\xa9"sv, "p \xc3\xa9\n"sv, "\xef\xbb\xbfp \xc3\xa9\r\n\r\n"sv,
                          "\xff\xfep\0 \0\xe9\0\r\0\n\0"sv, "\xfe\xff\0p\0 \0\xe9"sv}) {
    EXPECT_EQ(in(file), "p \xc3\xa9");
  }
  EXPECT_EQ(in(" two\r\nlines \n"), " two\nlines ");
  EXPECT_ERROR(in("\xef\xbb\xbf\r\n"), "empty");
  EXPECT_ERROR(in("\xff\xfe\x00\xdc\x00\xdc"sv), "UTF-16");
  EXPECT_THAT(generate_passphrase(), ::testing::MatchesRegex("([a-z2-9]{5}-){4}[a-z2-9]{5}"));
  EXPECT_NE(generate_passphrase(), generate_passphrase());
}

}  // namespace
}  // namespace stegpool::test
