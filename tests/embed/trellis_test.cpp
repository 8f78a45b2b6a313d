#include "stegpool/embed/trellis.h"

#include <numeric>

#include "stegpool/core/parallel.h"
#include "stegpool/cost/methods.h"
#include "stegpool/embed/cost_profile.h"
#include "stegpool/embed/trellis_layer.h"
#include "support/support.h"

namespace stegpool::test {
namespace {

Bytes random_bits(std::size_t count, Random& random) {
  Bytes bits(count);
  for (std::uint8_t& bit : bits) bit = random.below(2);
  return bits;
}

TEST(Permutation, VisitsEachNumberOnceAndScatters) {
  for (const std::size_t size : {1, 2, 3, 5, 64, 1000, 4097, 50'001}) {
    const Permutation order(size, Seed{size});
    std::vector<bool> seen(size);
    std::size_t in_first_half = 0;
    for (std::size_t i = 0; i < size; ++i) {
      seen.at(order[i]) = true;
      if (i < size / 2 && order[i] < size / 2) ++in_first_half;
    }
    EXPECT_EQ(std::count(seen.begin(), seen.end(), true), size);
    EXPECT_NEAR(in_first_half, size / 4.0, 1 + std::sqrt(size));
  }
}

TEST(TrellisLayer, FindsTheCheapestSolutionThatExhaustiveSearchFinds) {
  constexpr std::size_t kSize = 13;
  Random random(Seed{1});
  for (int round = 0; round < 12; ++round) {
    const std::size_t bits = 4 + random.below(8);  // from 4 up, no element is left out as useless
    const TrellisLayer layer(kSize, bits, kLowestTrellisHeight + round % 3);
    std::vector<FlipCost> costs(kSize);
    for (FlipCost& cost : costs) cost = random.below(8) == 0 ? kWetFlip : random.below(900);
    const Bytes target = random_bits(bits, random);

    std::optional<int> cheapest;
    for (unsigned choice = 0; choice < 1U << kSize; ++choice) {
      Bytes flips(kSize);
      int total = 0;
      for (std::size_t i = 0; i < kSize; ++i) {
        flips[i] = (choice >> i & 1) != 0 && costs[i] != kWetFlip ? 1 : 0;
        total += flips[i] * costs[i];
      }
      if (total < cheapest.value_or(INT_MAX) && layer.syndrome(flips, 0) == target)
        cheapest = total;
    }
    on_every_target([&] {
      std::optional<int> found;
      if (const auto flips = layer.solve(costs, target)) {
        found = 0;
        for (const std::uint32_t i : *flips) *found += costs[i];
      }
      EXPECT_EQ(found, cheapest) << round;
    });
  }
}

TEST(Trellis, RoundTripsAndNeverMakesAWetChange) {
  Random random(Seed{2});
  for (int round = 0; round < 40; ++round) {
    const std::size_t size = 200 + random.below(3000);
    const double wet = 0.6 * random.uniform();
    Buffer<std::int16_t> cover(size);
    Buffer<float> up(size);
    Buffer<float> down(size);
    for (std::size_t i = 0; i < size; ++i) {
      cover[i] = static_cast<std::int16_t>(random.below(41) - 20);
      up[i] = random.uniform() < wet ? kWetCost : std::exp(2 * random.normal());
      down[i] = random.uniform() < wet ? kWetCost : std::exp(2 * random.normal());
    }
    const Costs costs(up, down);
    const double load = round < 3 ? 0 : kSafeTrellisLoad * random.uniform();
    const Bytes message = random_bits(round % 3 + load * CostProfile(costs).capacity(), random);
    const TrellisCode code(Permutation(size, Seed{random.next()}), 7 + round % 8);

    Buffer<std::int16_t> stego = cover;
    const std::optional<TrellisSplit> split = code.embed(stego, costs, message);
    ASSERT_TRUE(split) << round;
    EXPECT_EQ(code.extract(stego, *split), message);
    for (std::size_t i = 0; i < size; ++i) {
      const int change = stego[i] - cover[i];
      ASSERT_TRUE(change == 0 || (change == 1 && up[i] < kWetCost) ||
                  (change == -1 && down[i] < kWetCost));
    }
  }
}

TEST(Trellis, LeavesTheCoverAloneWhenThereIsNoSolution) {
  Buffer<float> costs(4000, kWetCost);
  std::fill_n(costs.begin(), 400, 1.0F);
  Random random(Seed{3});
  Buffer<std::int16_t> values(costs.size(), 0);
  const TrellisCode code(Permutation(costs.size(), Seed{}));
  EXPECT_FALSE(code.embed(values, Costs(costs), random_bits(630, random)));
  EXPECT_EQ(values, Buffer<std::int16_t>(costs.size(), 0));
  EXPECT_ERROR(code.embed(values, Costs(costs), random_bits(700, random)), "does not fit");
  EXPECT_ERROR(code.embed(values, Costs(costs), Bytes{2}), "0 or 1");
  EXPECT_ERROR(code.embed(values, Costs(Buffer<float>(5, 1)), Bytes{1}), "but 5 costs");
  EXPECT_ERROR(code.extract(values, {4001, 0}), "cannot carry");
  EXPECT_ERROR(TrellisCode(Permutation(1, Seed{}), 15), "from 7 to 14");
}

TEST(Trellis, IsTheSameOnEveryTargetAndThreadCount) {
  const CoefficientPlane cover = synthetic_plane(320, 320, Seed{4});
  const Costs costs = cost_method("juniward").costs(cover);
  Random random(Seed{4});
  const Bytes message = random_bits(36'000, random);  // several segments, each of several windows
  const TrellisLayer layer(costs.size(), message.size() / 2, 8);
  std::vector<FlipCost> flip_costs(costs.size());
  for (FlipCost& cost : flip_costs) cost = random.below(700);
  const auto expected = layer.solve(flip_costs, message);
  ASSERT_TRUE(expected);
  on_every_target([&] { EXPECT_EQ(layer.solve(flip_costs, message), expected); });
  with_threads(3, [&] { EXPECT_EQ(layer.solve(flip_costs, message), expected); });

  const TrellisCode code(Permutation(costs.size(), Seed{4}), 8);
  Buffer<std::int16_t> stego = cover.coefficients;
  const TrellisSplit split = code.embed(stego, costs, message).value();
  EXPECT_EQ(code.extract(stego, split), message);
}

TEST(Trellis, LosesLittleAgainstAnIdealCode) {
  double loss = 0;
  constexpr int kCovers = 3;
  for (std::uint64_t n = 0; n < kCovers; ++n) {
    const CoefficientPlane cover = synthetic_plane(384, 384, Seed{n});
    const Costs costs = cost_method("juniward").costs(cover);
    Random random(Seed{n});
    const Bytes message = random_bits(cover_size(cover).nonzero_ac * 2 / 5, random);
    Buffer<std::int16_t> stego = cover.coefficients;
    ASSERT_TRUE(TrellisCode(Permutation(costs.size(), Seed{n})).embed(stego, costs, message));
    double distortion = 0;
    for (std::size_t i = 0; i < stego.size(); ++i) {
      if (stego[i] != cover.coefficients[i]) distortion += costs.up()[i];
    }
    const CostProfile profile(costs);
    double ideal_bits = message.size();
    while (profile.carrying(ideal_bits).distortion < distortion) ideal_bits *= 1.0005;
    loss += (1 - message.size() / ideal_bits) / kCovers;
  }
  EXPECT_GT(loss, 0.02);
  EXPECT_LT(loss, 0.065);
}

}  // namespace
}  // namespace stegpool::test
