#include "stegpool/message/plan.h"

#include "stegpool/cost/methods.h"
#include "stegpool/message/header.h"
#include "support/support.h"

namespace stegpool::test {
namespace {

std::vector<CoverRoom> measured_covers(std::size_t count, double allowance, std::size_t longest) {
  std::vector<CoverRoom> covers;
  for (std::uint64_t n = 0; n < count; ++n) {
    const CoefficientPlane plane = synthetic_plane(160, 160, Seed{n});
    const CostProfile profile(cost_method("juniward").costs(plane));
    covers.push_back({strategy("dels").measure(plane, profile), allowance, longest});
    covers.back().curves.capacity = 8.0 * (longest + kFramingBytes);
  }
  return covers;
}

std::vector<std::size_t> lengths(std::span<const CoverRoom> covers, std::size_t length,
                                 const char* rule) {
  std::vector<std::size_t> bytes;
  for (const PartPlan& part : plan_parts(covers, length, strategy(rule), {})) {
    bytes.push_back(part.bytes);
  }
  return bytes;
}

TEST(Plan, CapacityIsTheRateLessTheFramingOrWhatTheCodeTakes) {
  EXPECT_EQ(message_capacity(measured_covers(3, 804, 1000)), 301 - 3 * kFramingBytes);
  EXPECT_EQ(message_capacity(measured_covers(3, 1e6, 1000)), 3000U);
  EXPECT_EQ(message_capacity({}), 0U);
}

TEST(Plan, FollowsTheStrategy) {
  using ::testing::ElementsAre;
  const std::vector<CoverRoom> covers = measured_covers(4, 8000, 1000);
  EXPECT_THAT(lengths(covers, 1200, "linear"), ElementsAre(300, 300, 300, 300));
  EXPECT_THAT(lengths(covers, 1200, "uses-beta"), ElementsAre(600, 600));
  EXPECT_THAT(lengths(covers, 1200, "greedy"), ::testing::UnorderedElementsAre(1000, 200));
  EXPECT_THAT(lengths(covers, 120, "linear"), ElementsAre(60, 60));
  EXPECT_THAT(lengths(covers, 0, "dels"), ElementsAre(0));

  std::vector<const ImageCurves*> bag;
  bag.reserve(covers.size());
  for (const CoverRoom& cover : covers) bag.push_back(&cover.curves);
  const auto shares = strategy("dels").shares(bag, 8.0 * (1200 + 4 * kFramingBytes), {});
  const auto planned = lengths(covers, 1200, "dels");
  ASSERT_EQ(planned.size(), 4U);
  for (std::size_t i = 0; i < 4; ++i) EXPECT_NEAR(planned[i] + kFramingBytes, shares[i] / 8, 1);
}

TEST(Plan, PlacesEveryLengthWithinEveryLimit) {
  Random random(Seed{1});
  std::vector<CoverRoom> covers = measured_covers(6, 0, 0);
  for (int round = 0; round < 600; ++round) {
    double allowance = 0;
    for (CoverRoom& cover : covers) {
      allowance += cover.allowance = 8.0 * (kFramingBytes + 1) + 3000 * random.uniform();
      cover.longest = 1 + random.below(600);
      cover.curves.capacity = 8.0 * (cover.longest + kFramingBytes);
    }
    const std::size_t most = message_capacity(covers);
    const std::size_t length = round % 5 == 0 ? most : random.below(most) >> random.below(6);
    const Strategy& rule = strategies()[round % strategies().size()];
    const auto parts = plan_parts(covers, length, rule, {Seed{random.next()}});
    std::size_t placed = 0;
    for (const PartPlan& part : parts) {
      placed += part.bytes;
      ASSERT_LE(part.bytes, covers[part.cover].longest);
    }
    ASSERT_EQ(placed, length) << rule.name;
    ASSERT_FALSE(parts.empty());
    ASSERT_LE(8.0 * (length + parts.size() * kFramingBytes), allowance + 1e-3);
  }
}

}  // namespace
}  // namespace stegpool::test
