#include "stegpool/spread/strategies.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stegpool/cost/jmipod.h"
#include "stegpool/cost/methods.h"
#include "support/support.h"

namespace stegpool {
namespace {

struct MeasuredCover {
  CoefficientPlane plane;
  CostProfile profile;
  ImageCurves curves;

  explicit MeasuredCover(CoefficientPlane cover)
      : plane(std::move(cover)),
        profile(cost_method("juniward").costs(plane)),
        curves(strategy("dels").measure(plane, profile)) {}
};

// Of mixed sizes; the last has no whole block.
const std::vector<MeasuredCover>& measured_covers() {
  static const std::vector<MeasuredCover> covers = [] {
    std::vector<MeasuredCover> made;
    for (const auto& [width, height] :
         {std::pair{64, 64}, {64, 64}, {48, 80}, {96, 56}, {61, 43}, {16, 8}, {5, 30}}) {
      made.emplace_back(test::synthetic_plane(width, height, Seed{made.size()}));
    }
    return made;
  }();
  return covers;
}

std::vector<const ImageCurves*> first_covers(std::size_t count) {
  std::vector<const ImageCurves*> bag;
  for (std::size_t i = 0; i < count; ++i) bag.push_back(&measured_covers()[i].curves);
  return bag;
}

double bisect(double low, double high, const std::function<bool(double)>& too_low) {
  for (int step = 0; step < 24; ++step) (too_low((low + high) / 2) ? low : high) = (low + high) / 2;
  return low;
}

// Solves J-MiPOD for each coefficient, as its paper does.
double literal_deflection(const CoefficientPlane& plane, double bits) {
  const Buffer<float> information = jmipod_fisher_information(plane);
  double deflection = 0;
  bisect(-30, 10, [&](double log_multiplier) {
    double carried = deflection = 0;
    for (const double fisher : information) {
      const double x = std::exp(log_multiplier) * fisher;
      double cost = std::log1p(x / 3);
      for (int round = 0; round < 6; ++round) {
        cost -=
            std::log(cost * (std::exp(cost) + 2) / x) / (1 / cost + 1 / (1 + 2 * std::exp(-cost)));
      }
      const double b = 1 / (std::exp(cost) + 2);
      carried -= 2 * b * std::log2(b) + (1 - 2 * b) * std::log2(1 - 2 * b);
      deflection += 2 * b * b * fisher;
    }
    return carried > bits;
  });
  return deflection;
}

double total_distortion(const std::vector<double>& shares) {
  double total = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    total += measured_covers()[i].profile.carrying(shares[i]).distortion;
  }
  return total;
}

TEST(Strategies, SharesAddUpAndFitForAnyBagAndPayload) {
  Random random(Seed{1});
  for (int round = 0; round < 300; ++round) {
    std::vector<const ImageCurves*> bag(1 + random.below(12));
    for (auto& image : bag) image = &measured_covers()[random.below(7)].curves;
    const double part = round % 10 == 0 ? 1 : std::pow(random.uniform(), 4);
    for (const Strategy& rule : strategies()) {
      const double bits = part * rule.capacity(bag);
      const auto shares = rule.shares(bag, bits, {Seed{random.next()}, 1 - random.uniform()});
      ASSERT_NEAR(std::accumulate(shares.begin(), shares.end(), 0.0), bits, 1e-6 * bits)
          << rule.name;
      for (std::size_t i = 0; i < bag.size(); ++i) {
        ASSERT_GE(shares[i], 0) << rule.name;
        ASSERT_LE(shares[i], bag[i]->capacity) << rule.name;
      }
    }
  }
}

TEST(Strategies, RefuseWithTheAmountThatFits) {
  EXPECT_ERROR(strategy("greedy").shares(first_covers(2), 8200, {}), "at most 1024 bytes");
  EXPECT_ERROR(strategy("dels").shares(first_covers(2), 13000, {}), "at most 1623 bytes");
}

TEST(Strategies, DilsEqualisesDistortion) {
  for (const double bits : {200.0, 2000.0, 8000.0}) {
    const auto shares = strategy("dils").shares(first_covers(5), bits, {});
    const double mean = total_distortion(shares) / 5;
    for (std::size_t i = 0; i < 5; ++i) {
      EXPECT_NEAR(measured_covers()[i].profile.carrying(shares[i]).distortion, mean, 2e-3 * mean);
    }
  }
}

TEST(Strategies, DelsEqualisesDeflection) {
  for (const double bits : {250.0, 3000.0}) {
    const auto shares = strategy("dels").shares(first_covers(3), bits, {});
    const double first = literal_deflection(measured_covers()[0].plane, shares[0]);
    for (std::size_t i = 1; i < 3; ++i) {
      EXPECT_NEAR(literal_deflection(measured_covers()[i].plane, shares[i]), first, 5e-3 * first);
    }
  }
}

TEST(Strategies, ImsHasTheLeastTotalDistortion) {
  for (const double bits : {200.0, 2000.0, 15000.0}) {
    const auto best = strategy("ims").shares(first_covers(6), bits, {});
    const double least = total_distortion(best);
    for (const Strategy& rule : strategies()) {
      EXPECT_LE(least, total_distortion(rule.shares(first_covers(6), bits, {}))) << rule.name;
    }
    for (const double moved : {-0.05, 0.05}) {
      auto nearby = best;
      nearby[0] += moved * std::min(best[0], best[1]);
      nearby[1] -= moved * std::min(best[0], best[1]);
      EXPECT_LT(least, total_distortion(nearby));
    }
  }
}

TEST(Strategies, CountingRulesFollowTheirDefinitions) {
  const auto pair = first_covers(2);
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    EXPECT_EQ(strategy("greedy").shares(pair, 819.2, {Seed{seed}}),
              strategy("uses-beta").shares(pair, 819.2, {Seed{seed}}));
  }
  EXPECT_THAT(strategy("greedy").shares(pair, 5000, {}), testing::UnorderedElementsAre(4096, 904));
  const auto halves = strategy("uses-beta").shares(first_covers(5), 900, {});
  EXPECT_THAT(halves, testing::UnorderedElementsAre(300, 300, 300, 0, 0));

  const auto even = strategy("linear").shares(first_covers(7), 7000, {});
  EXPECT_EQ(even[5], measured_covers()[5].profile.capacity());
  EXPECT_EQ(even[6], 0);
  for (std::size_t i = 0; i < 5; ++i) EXPECT_DOUBLE_EQ(even[i], (7000 - even[5]) / 5);
}

}  // namespace
}  // namespace stegpool
