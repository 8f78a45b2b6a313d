#include "stegpool/embed/simulator.h"

#include <cmath>

#include "stegpool/core/parallel.h"
#include "stegpool/cost/methods.h"
#include "stegpool/embed/cost_profile.h"
#include "stegpool/image/jpeg.h"
#include "support/support.h"

namespace stegpool {
namespace {

Embedding literal_embedding(const Costs& costs, double multiplier) {
  Embedding total;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    const auto odds = [&](double cost) {
      return cost >= kWetCost ? 0 : std::exp(-multiplier * cost);
    };
    const double all = 1 + odds(costs.up()[i]) + odds(costs.down()[i]);
    total.bits += std::log2(all) / all;
    for (const double cost : {costs.up()[i], costs.down()[i]}) {
      const double p = odds(cost) / all;
      if (p == 0) continue;
      total.bits -= p * std::log2(p);
      total.distortion += p * cost;
      total.changes += p;
    }
  }
  return total;
}

// Mostly even, with some uneven, some wet one way and some wet both ways.
Costs mixed_costs(std::size_t size, double scale, Random& random) {
  Buffer<float> up(size), down(size);
  for (std::size_t i = 0; i < size; ++i) {
    up[i] = down[i] = static_cast<float>(scale * std::exp(2 * random.normal()));
    const std::size_t kind = random.below(20);
    if (kind == 0) down[i] *= 3;
    if (kind == 1 || kind == 3) up[i] = kWetCost;
    if (kind == 2 || kind == 3) down[i] = std::numeric_limits<float>::infinity();
  }
  return {std::move(up), std::move(down)};
}

TEST(CostProfile, SolvesAnyPayloadAtAnyScale) {
  Random random(Seed{1});
  for (const double scale : {1e-4, 1.0, 1e5}) {
    const Costs costs = mixed_costs(3001, scale, random);
    const CostProfile profile(costs);
    EXPECT_NEAR(profile.capacity(), literal_embedding(costs, 0).bits, 1e-6);
    for (const double part : {1e-4, 0.01, 0.3, 0.99, 1.0}) {
      const double bits = part * profile.capacity();
      test::on_every_target([&] {
        const Embedding found = profile.carrying(bits);
        const Embedding expected = literal_embedding(costs, found.multiplier);
        EXPECT_NEAR(expected.bits, bits, 2e-4 * bits);
        EXPECT_NEAR(found.distortion, expected.distortion, 2e-4 * expected.distortion);
        EXPECT_NEAR(found.changes, expected.changes, 2e-4 * expected.changes);
      });
    }
  }
}

TEST(CostProfile, RefusesWithTheAmountThatFits) {
  EXPECT_ERROR(CostProfile(Costs(Buffer<float>(800, 1))).carrying(1300), "at most 158 bytes");
}

TEST(CostProfile, MatchesThePublishedMultipliers) {
  SKIP_WITHOUT_TEST_DATA();
  const CoefficientPlane plane = read_luminance(test::data_path("reference/seal1.jpg"));
  ASSERT_EQ(cover_size(plane).nonzero_ac, 70794);
  const CostProfile profile(cost_method("juniward").costs(plane));
  const std::tuple<const char*, double, double> cases[] = {
      {"0.4bpnzac", 0.0364124, 6117.8}, {"0.1bpc", 0.0384106, 5585.9}, {"1bpc", 0.00206748, 82806}};
  for (const auto& [payload, multiplier, changes] : cases) {
    const Embedding found = profile.carrying(Payload::parse(payload).bits(cover_size(plane)));
    EXPECT_NEAR(found.multiplier, multiplier, 1e-4 * multiplier);
    EXPECT_NEAR(found.changes, changes, 1e-4 * changes);
  }
}

TEST(Simulator, DrawsEachDirectionAtItsProbabilityAndIndependently) {
  constexpr std::size_t kSize = 100003;
  const Costs costs(Buffer<float>(kSize, 1), Buffer<float>(kSize, 2));
  const double all = 1 + std::exp(-1) + std::exp(-2);
  const double up = std::exp(-1) / all;
  test::on_every_target([&] {
    std::vector<std::int16_t> first(kSize), second(kSize);
    const std::size_t changes = simulate_changes(costs, 1, Seed{1}, first);
    simulate_changes(costs, 1, Seed{2}, second);
    double ups = 0, downs = 0, neighbours = 0, shared = 0;
    for (std::size_t i = 0; i < kSize; ++i) {
      ups += first[i] == 1;
      downs += first[i] == -1;
      neighbours += first[i] == 1 && first[(i + 1) % kSize] == 1;
      shared += first[i] == 1 && second[i] == 1;
    }
    EXPECT_EQ(ups + downs, changes);
    EXPECT_NEAR(ups / kSize, up, 0.005);
    EXPECT_NEAR(downs / kSize, std::exp(-2) / all, 0.004);
    EXPECT_NEAR(neighbours / kSize, up * up, 0.003);
    EXPECT_NEAR(shared / kSize, up * up, 0.003);
  });
}

TEST(Simulator, NeverMakesAWetChangeAndIgnoresTheThreadCount) {
  Random random(Seed{2});
  const Costs costs = mixed_costs(140001, 1, random);
  std::vector<std::int16_t> alone(costs.size()), together(costs.size());
  with_threads(1, [&] { simulate_changes(costs, 0, Seed{5}, alone); });
  with_threads(3, [&] { simulate_changes(costs, 0, Seed{5}, together); });
  EXPECT_EQ(alone, together);
  for (std::size_t i = 0; i < costs.size(); ++i) {
    if (alone[i] != 0) {
      ASSERT_LT((alone[i] == 1 ? costs.up() : costs.down())[i], kWetCost);
    }
  }
  EXPECT_EQ(simulate_changes(costs, CostProfile(costs).carrying(0).multiplier, Seed{}, alone), 0);
}

}  // namespace
}  // namespace stegpool
