#include "stegpool/workflow/policy/policy.h"

#include <cmath>
#include <numeric>

#include "stegpool/embed/learned/code_training.h"
#include "stegpool/embed/learned/network_coder.h"
#include "stegpool/embed/trellis.h"
#include "stegpool/workflow/policy/contest.h"
#include "stegpool/workflow/policy/cooccurrences.h"
#include "stegpool/workflow/policy/judges.h"
#include "support/support.h"

namespace stegpool {
namespace {

/// A gentle slope on the left, and rough texture on the right.
Pixels half_rough(std::size_t width, std::size_t height, std::size_t channels) {
  Pixels image = allocate_pixels(width, height, channels);
  Random random(Seed{width});
  for (std::size_t i = 0; i < image.samples.size(); ++i) {
    const std::size_t x = i / channels % width;
    image.samples[i] = 60 + x / 4 + (2 * x < width ? 0 : random.below(40));
  }
  return image;
}

TEST(Policy, BuiltInOneEmbedsInTextureThroughAnEmbeddingNetwork) {
  const Pixels cover = half_rough(96, 40, 3);
  std::vector<std::int16_t> coded(cover.samples.begin(), cover.samples.end());
  Bytes message(coded.size() / 5);
  Random random(Seed{1});
  for (std::uint8_t& bit : message) bit = random.next() & 1;
  const TrellisCode code({coded.size(), Seed{2}}, 8);
  const auto split = code.embed(coded, read_policy().costs(cover), message);
  ASSERT_TRUE(split);

  Pixels stego = cover;
  write_through(NetworkCoder(train_code(code_recipe("", "lsb"), {}).networks), coded,
                stego.samples);
  const std::vector<std::int16_t> written(stego.samples.begin(), stego.samples.end());
  EXPECT_EQ(written, coded);
  EXPECT_EQ(code.extract(written, split.value_or(TrellisSplit{})), message);
  std::array<int, 2> changes{};
  for (std::size_t i = 0; i < coded.size(); ++i) {
    changes.at(i / 3 % 96 / 48) += std::abs(coded[i] - cover.samples[i]);
  }
  EXPECT_LT(20 * changes[0], changes[1]);
  EXPECT_ERROR(write_through(DirectCoder(2), coded, stego.samples), "task lsb");
}

TEST(Policy, CostsDoNotDependOnTilesChannelsOrDepth) {
  const Policy policy = read_policy();
  const Pixels colour = half_rough(140, 140, 3);
  // The green channel of a corner that lies across four tiles, at 16 bits.
  Pixels corner = allocate_pixels(40, 40, 1, 65535);
  const auto source = [](std::size_t i) { return ((100 + i / 40) * 140 + 100 + i % 40) * 3 + 1; };
  for (std::size_t i = 0; i < 1600; ++i) corner.samples[i] = colour.samples[source(i)] * 257;
  const Costs whole = policy.costs(colour);
  const Costs part = policy.costs(corner);
  for (std::size_t i = 0; i < 1600; ++i) {
    if (std::min(i / 40, i % 40) < policy.reach()) continue;
    ASSERT_NEAR(part.up()[i] / whole.up()[source(i)], 1, 0.03) << i;  // bfloat16 has 8 bits
  }
}

TEST(Policy, NeverLeavesTheRangeEvenInATinyImage) {
  Pixels image = allocate_pixels(3, 1, 1);
  std::ranges::copy(std::array{0, 128, 255}, image.samples.begin());
  const Costs costs = read_policy().costs(image);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(costs.down()[i] >= kWetCost, i == 0);
    EXPECT_EQ(costs.up()[i] >= kWetCost, i == 2);
  }
}

TEST(Policy, FrozenFileStillPrefersTexture) {
  const Policy policy =
      read_policy(test::source_path("tests/frozen/networks/policy.v1.safetensors"));
  EXPECT_EQ(policy.covers.size(), 20);
  const Costs costs = policy.costs(half_rough(64, 20, 1));
  EXPECT_GT(costs.up()[10 * 64 + 10], costs.up()[10 * 64 + 54]);
}

TEST(Policy, ANetworkThatShrinksTheImageIsRefused) {
  const Policy strided{{1, {net::convolution(1, 3, 2)}, Seed{}}, "", {}};
  EXPECT_ERROR(Policy::parse(strided.serialise()), "one cost for each sample");
}

TEST(Contest, CostGradientMatchesDifferencesAtAFixedPayload) {
  const std::vector<double> exponents{0.5, 1, 2, 3.5, 6};
  const std::vector<double> harm_of_change{1, 0.2, 3, -0.5, 8};
  const auto chance = [](double exponent) { return 2 / (2 + std::exp(exponent)); };
  const auto entropy = [&](const std::vector<double>& costs, double multiplier) {
    double sum = 0;
    for (const double cost : costs) {
      const double p = chance(multiplier * cost);
      sum -= p * std::log(p / 2) + (1 - p) * std::log(1 - p);
    }
    return sum;
  };
  const auto expected_harm = [&](std::size_t at, double shift) {
    std::vector<double> costs = exponents;
    costs[at] *= std::exp(shift);
    double multiplier = 1;
    for (double step = 0.1; step > 1e-13; step /= 2) {
      multiplier += entropy(costs, multiplier) > entropy(exponents, 1) ? step : -step;
    }
    return std::inner_product(
        costs.begin(), costs.end(), harm_of_change.begin(), 0.0, std::plus(),
        [&](double cost, double harm) { return chance(multiplier * cost) * harm; });
  };
  // The gradient is linear in the harms, so their expectation gives its own.
  std::vector<float> harms(5);
  for (std::size_t i = 0; i < 5; ++i) {
    harms[i] = static_cast<float>(chance(exponents[i]) * harm_of_change[i]);
  }
  std::vector<float> gradient(5);
  cost_gradient(std::vector<float>(exponents.begin(), exponents.end()), harms, gradient);
  for (std::size_t i = 0; i < 5; ++i) {
    EXPECT_NEAR(gradient[i], (expected_harm(i, 1e-4) - expected_harm(i, -1e-4)) / 2e-4, 1e-5);
  }
}

TEST(GreyCovers, CropsMirrorAtTheEdgeAndTurn) {
  EXPECT_THAT(mirrored_range(0, 2, 3, 2), testing::ElementsAre(1, 1, 0, 0, 1, 1, 0, 0));
  GreyImage image(2, 3);
  std::iota(image.data(), image.data() + 6, 1);
  std::vector<float> out(4);
  Crop{.left = 1, .side = 2, .flip_rows = true, .transpose = true}.cut(image, 0, 10, out);
  EXPECT_THAT(out, testing::ElementsAre(50, 20, 60, 30));
}

TEST(Judges, CooccurrencesOfARampAreKnown) {
  GreyImage ramp(9, 9);
  for (std::size_t i = 0; i < 81; ++i) ramp.data()[i] = i % 9;
  std::vector<float> features(kCooccurrenceCount);
  cooccurrences(ramp, features);
  // In base 5, level v four times is 156 v. First differences are +1, -1, 0 and 0; all others, 0.
  EXPECT_EQ(features[468], 0.25);
  EXPECT_EQ(features[156], 0.25);
  EXPECT_EQ(features[312], 0.5);
  for (std::size_t r = 1; r < 7; ++r) EXPECT_EQ(features[625 * r + 312], 1);
}

TEST(Judges, TheThresholdComesFromHeldOutScoresAlone) {
  const std::vector<float> held_out{0, 4, 1, 5, 2, 6};
  const std::vector<float> tested{2.9F, 3.1F, 10, 11, 4, 2};
  EXPECT_THAT(thresholded_mistakes(held_out, tested), testing::ElementsAre(0, 0.5, 1));
}

}  // namespace
}  // namespace stegpool
