#include "stegpool/embed/matrix_code.h"

#include <cmath>

#include "stegpool/core/parallel.h"
#include "stegpool/embed/learned/code_training.h"
#include "stegpool/embed/learned/network_coder.h"
#include "support/support.h"

namespace stegpool {
namespace {

Bytes drawn_bytes(std::size_t count, Random& random) {
  Bytes bytes(count);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.next());
  return bytes;
}

CodeNetworks trained_for(std::string_view task, std::string_view recipe = "", Seed seed = {}) {
  return train_code(code_recipe(recipe, task), seed).networks;
}

void expect_same_bytes_as_direct(const MatrixCoder& coder, std::size_t length) {
  Random random(Seed{length});
  const Bytes message = drawn_bytes(length, random);
  Bytes expected = drawn_bytes(coder.carriers_for(length) + 5, random);
  Bytes found = expected;
  DirectCoder(coder.k()).embed(message, expected);
  coder.embed(message, found);
  EXPECT_EQ(found, expected);
  EXPECT_EQ(coder.extract(found, length), message);
}

TEST(MatrixCode, MatchesAWorkedExample) {
  // 0x4e is the groups 2, 3, 0, 1. The covers carry 1^3 = 2, 1, 1^2^3 = 0 and 0.
  Bytes carriers{11, 20, 31, 255, 0, 0, 1, 1, 1, 8, 8, 8};
  DirectCoder(2).embed(Bytes{0x4e}, carriers);
  EXPECT_EQ(carriers, (Bytes{11, 20, 31, 255, 1, 0, 1, 1, 1, 9, 8, 8}));
}

TEST(MatrixCode, RoundTripsWithAtMostOneChangeInAGroup) {
  Random random(Seed{1});
  for (std::size_t k = 1; k <= 9; ++k) {
    const DirectCoder coder(k);
    for (const std::size_t length : {0, 1, 2, 7, k <= 3 ? 7000 : 40}) {
      const Bytes message = drawn_bytes(length, random);
      const Bytes cover = drawn_bytes(coder.carriers_for(length), random);
      Bytes stego = cover;
      coder.embed(message, stego);
      EXPECT_EQ(coder.extract(stego, length), message);
      std::vector<int> moved(cover.size() / coder.group_size());
      for (std::size_t i = 0; i < cover.size(); ++i) {
        moved[i / coder.group_size()] += cover[i] ^ stego[i];
      }
      EXPECT_TRUE(std::ranges::all_of(moved, [](int sum) { return sum <= 1; }));
    }
  }
}

TEST(MatrixCode, CapacityIsExact) {
  const DirectCoder coder(3);
  for (std::size_t size = 0; size < 100; ++size) {
    Bytes carriers(size);
    coder.embed(Bytes(coder.capacity(size)), carriers);
    EXPECT_ERROR(coder.embed(Bytes(coder.capacity(size) + 1), carriers), "samples at k = 3");
    EXPECT_ERROR(coder.extract(carriers, coder.capacity(size) + 1), "samples at k = 3");
  }
  EXPECT_ERROR(DirectCoder(0), "a k of 1 to 16");
}

TEST(CodeNetworks, GiveTheBytesOfTheDirectAlgorithmOnEveryTarget) {
  for (const CodeNetworks& networks :
       {trained_for("lsb"), trained_for("lsb", "appendix-b"), trained_for("matrix-2"),
        trained_for("matrix-2", "appendix-c"), trained_for("matrix-3")}) {
    test::on_every_target([&] {
      const NetworkCoder coder(CodeNetworks::parse(networks.serialise()));
      for (const std::size_t length : {0, 1, 2, 100, 2100}) {
        expect_same_bytes_as_direct(coder, length);
      }
    });
  }
}

TEST(CodeNetworks, FrozenFileStillEmbeds) {
  expect_same_bytes_as_direct(
      read_network_coder(test::source_path("tests/frozen/networks/matrix-4.v1.safetensors")), 9000);
}

TEST(CodeNetworks, HillClimbingEndsNearThePapersWeightsFromThirtySeeds) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const CodeNetworks networks = trained_for("lsb", "hill-climbing", Seed{seed});
    const std::span weights = networks.embedder.front().parameters();
    EXPECT_LT(std::hypot(weights[0], weights[1] - 1, weights[2]), 0.08) << "seed " << seed;
    EXPECT_EQ(test_on_table(networks).errors, 0);
  }
}

TEST(CodeNetworks, ErrorsAreCountedAndRefused) {
  // A unit that copies the cover is wrong in the two cases whose message differs from it.
  CodeNetworks networks = trained_for("lsb", "hill-climbing");
  std::ranges::copy(std::array{1.0F, 0.0F, 0.0F}, networks.embedder.front().parameters().begin());
  const TableScore score = test_on_table(networks);
  EXPECT_EQ(score.cases, 4);
  EXPECT_EQ(score.errors, 2);
  EXPECT_EQ(score.embedding_error_rate, 0.5);
  EXPECT_EQ(score.extraction_error_rate, 0.5);
  EXPECT_ERROR(NetworkCoder{networks}, "2 of their 4 cases wrong");

  // A sound embedder does not excuse an extractor that always says 1.
  networks = trained_for("lsb", "hill-climbing");
  std::ranges::copy(std::array{0.0F, 1.0F}, networks.extractor.parameters().begin());
  EXPECT_EQ(test_on_table(networks).embedding_error_rate, 0);
  EXPECT_ERROR(NetworkCoder{networks}, "2 of their 4 cases wrong");
}

TEST(CodeNetworks, TrainingIsTheSameAtAnyThreadCount) {
  Bytes alone;
  with_threads(1, [&] { alone = trained_for("matrix-3").serialise(); });
  with_threads(3, [&] { EXPECT_EQ(trained_for("matrix-3").serialise(), alone); });
}

TEST(CodeNetworks, AFileOfAnotherTaskIsRefused) {
  TensorFile file = TensorFile::parse(trained_for("lsb").serialise());
  file.set_text("task", "matrix-2");
  EXPECT_ERROR(CodeNetworks::parse(file.serialise()), "does not fit its task");
  file.set_text("format_version", "2");
  EXPECT_ERROR(CodeNetworks::parse(file.serialise()), "upgrade");
}

}  // namespace
}  // namespace stegpool
