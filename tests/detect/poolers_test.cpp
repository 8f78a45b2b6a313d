#include "stegpool/detect/poolers.h"

#include <cmath>

#include "stegpool/detect/parzen_pooler.h"
#include "support/support.h"

namespace stegpool {
namespace {

/// Bags of ten normal scores. In stego bags the first `used` are moved by `shift`.
LabelledBags shifted_bags(std::size_t count, std::size_t used, double shift, Random& random) {
  LabelledBags bags;
  std::vector<float> scores(10);
  for (std::size_t i = 0; i < 2 * count; ++i) {
    for (std::size_t k = 0; k < scores.size(); ++k) {
      scores[k] = static_cast<float>(random.normal() + (i >= count && k < used ? shift : 0));
    }
    (i < count ? bags.cover : bags.stego).add(scores);
  }
  return bags;
}

double error_against_shift(std::string_view name, std::size_t used, double shift) {
  Random random(Seed{1});
  const Pooler pooler = pooler_method(name).fit(
      {shifted_bags(600, used, shift, random), shifted_bags(200, used, shift, random)});
  const LabelledBags test = shifted_bags(2000, used, shift, random);
  const auto flagged = [&](const ScoreBags& bags) {
    return static_cast<double>(
        std::ranges::count_if(pool_each(pooler, bags), [](double x) { return x > 0; }));
  };
  return (flagged(test.cover) + 2000 - flagged(test.stego)) / 4000;
}

TEST(ParzenWindows, MatchTheFormulaOnEveryTarget) {
  Random random(Seed{2});
  std::vector<float> scores{-1, 3.95F};
  while (scores.size() < 30) scores.push_back(static_cast<float>(4.95 * random.uniform() - 1));
  test::on_every_target([&] {
    for (const double width : {1.0, 8.0}) {
      const Histogram ours = ParzenWindows{-1, 0.05, width}.histogram(scores);
      const double gamma = 1 / (2 * std::pow(0.05 * width, 2));
      for (std::size_t k = 0; k < kParzenCentres; ++k) {
        const double centre = -1 + 0.05 * static_cast<double>(k);
        double sum = 0;
        for (const float score : scores) sum += std::exp(-gamma * std::pow(score - centre, 2));
        EXPECT_NEAR(ours[k], sum / 30, 1e-6);
      }
    }
  });
}

TEST(Poolers, ReachTheKnownOptimumWhenEveryScoreShifts) {
  const double optimum = std::erfc(0.6 * std::sqrt(10) / 2 / std::sqrt(2)) / 2;
  EXPECT_NEAR(error_against_shift("mean", 10, 0.6), optimum, 0.02);
  EXPECT_NEAR(error_against_shift("disc", 10, 0.6), optimum, 0.02);
  EXPECT_GT(error_against_shift("max", 10, 0.6), optimum + 0.08);
}

TEST(Poolers, MaxAndDiscBeatMeanWhenOneScoreShifts) {
  EXPECT_GT(error_against_shift("mean", 1, 6), 0.14);
  EXPECT_LT(error_against_shift("max", 1, 6), 0.015);
  EXPECT_LT(error_against_shift("disc", 1, 6), 0.015);
}

TEST(Poolers, LiteralFormsFindTheSideOnWhichStegoLies) {
  // Two clusters lower the histogram's peak, and push more of it past the outer centres.
  EXPECT_LT(error_against_shift("max-histogram", 5, 8), 0.02);
  EXPECT_LT(error_against_shift("mean-histogram", 5, 8), 0.45);
}

TEST(Poolers, RefuseEmptyBagsAndScoresThatAreNotFinite) {
  Random random(Seed{3});
  const PoolerData sound{shifted_bags(5, 1, 1, random), shifted_bags(5, 1, 1, random)};
  PoolerData empty = sound, broken = sound;
  empty.fitted.stego.add({});
  broken.held_out.cover[0][0] = NAN;
  for (const PoolerMethod& method : pooler_methods()) {
    EXPECT_ERROR(method.fit({}), "needs cover and stego bags");
    EXPECT_ERROR(method.fit(empty), "no scores");
    EXPECT_ERROR(method.fit(broken), "finite");
  }
}

TEST(BestThreshold, MatchesAnExhaustiveSearchWithTies) {
  Random random(Seed{4});
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<double> cover(1 + random.below(9)), stego(1 + random.below(9));
    for (double& x : cover) x = static_cast<double>(random.below(6));
    for (double& x : stego) x = static_cast<double>(1 + random.below(6));
    const auto error_at = [&](double threshold) {
      const auto share_above = [&](const std::vector<double>& values) {
        const auto above = std::ranges::count_if(values, [&](double x) { return x > threshold; });
        return static_cast<double>(above) / static_cast<double>(values.size());
      };
      return (share_above(cover) + 1 - share_above(stego)) / 2;
    };
    double least = 1;
    for (int threshold = -1; threshold < 8; ++threshold)
      least = std::min(least, error_at(threshold));
    const Threshold found = best_threshold(cover, stego);
    EXPECT_NEAR(found.error, least, 1e-12);
    EXPECT_NEAR(error_at(found.value), least, 1e-12);
  }
}

TEST(ParzenPooler, IsAMeanOverImagesAndLoadsAgain) {
  Random random(Seed{5});
  const ParzenPooler pooler =
      ParzenPooler::fit({shifted_bags(100, 2, 4, random), shifted_bags(40, 2, 4, random)});
  const std::vector<float> bag{-0.5F, 1, 4};
  EXPECT_NEAR(pooler.bag_score(bag),
              (pooler.image_score(-0.5F) + pooler.image_score(1) + pooler.image_score(4)) / 3,
              1e-5);
  EXPECT_EQ(pooler.image_score(1e6F), pooler.image_score(100));

  TensorFile file;
  pooler.save(file);
  EXPECT_EQ(ParzenPooler::load(file).bag_score(bag), pooler.bag_score(bag));
  file.put("pooler.windows", std::vector{0.0, 0.0, 1.0});
  EXPECT_ERROR(ParzenPooler::load(file), "damaged");
}

}  // namespace
}  // namespace stegpool
