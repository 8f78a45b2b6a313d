#include "stegpool/detect/model.h"

#include <cmath>

#include "stegpool/image/jpeg.h"
#include "support/support.h"

namespace stegpool {
namespace {

// Skewed, as a pooler's weights for clean images are.
float skewed_score(Random& random) { return static_cast<float>(-std::log(1 - random.uniform())); }

std::vector<float> skewed_scores(std::size_t count, Random& random) {
  std::vector<float> scores(count);
  for (float& score : scores) score = skewed_score(random);
  return scores;
}

TEST(Calibration, ThresholdHoldsItsRateOnSkewedScoresWithASharedShift) {
  Random random(Seed{1});
  constexpr double kShared = 0.12;
  const Calibration calibration(skewed_scores(3000, random), kShared);
  for (const std::size_t images : {1, 4, 30}) {
    std::vector<double> bags(20000);
    for (double& bag : bags) {
      for (std::size_t i = 0; i < images; ++i) bag += skewed_score(random) - 1;
      bag = 1 + std::sqrt(1 - kShared) * bag / static_cast<double>(images) +
            std::sqrt(kShared) * random.normal();
    }
    std::sort(bags.begin(), bags.end());
    EXPECT_NEAR(calibration.p_value(bags[19800], images), 0.01, 0.004) << images;
    EXPECT_NEAR(calibration.p_value(bags[10000], images), 0.5, 0.05) << images;
  }
}

TEST(Calibration, ManyImagesDoNotTurnASmallBiasIntoCertainty) {
  Random random(Seed{2});
  const Calibration calibration(skewed_scores(1000, random), 0.12);
  EXPECT_GT(calibration.p_value(1.5, 1'000'000), 0.05);
  EXPECT_LT(calibration.p_value(3, 1'000'000), 1e-5);
}

TEST(Calibration, FewCoversGiveNoFalseCertainty) {
  Random random(Seed{3});
  int alarms = 0;
  for (int round = 0; round < 1500; ++round) {
    std::vector<float> clean(6);
    for (float& score : clean) score = static_cast<float>(random.normal());
    alarms += Calibration(clean, 0).p_value(random.normal() / 5, 25) <= 0.01 ? 1 : 0;
  }
  EXPECT_LE(alarms, 25);
}

TEST(Calibration, RefusesCoversThatAllScoreTheSame) {
  EXPECT_ERROR(Calibration({1, 1, 1}, 0), "all score the same");
}

TEST(Model, SuspicionNeverFallsAsScoresRise) {
  for (const std::size_t images : {1, 20, 5000}) {
    double previous = 1;
    for (int step = -30; step < 90; ++step) {
      const double p =
          builtin_model().p_value(std::vector<float>(images, 0.02F * static_cast<float>(step)));
      ASSERT_LE(p, previous * (1 + 1e-6)) << images << " images at step " << step;
      ASSERT_TRUE(step > 0 || p > 0.5);
      previous = p;
    }
    EXPECT_LT(previous, 1e-6);
  }
}

TEST(Model, OneOddImageDoesNotCondemnItsBag) {
  std::vector<float> scores(20, 0.01F);
  scores[0] = 0.24F;  // as high as any of six thousand clean covers
  EXPECT_GT(builtin_model().p_value(scores), 0.05);
}

TEST(Model, IsWrittenBackUnchanged) {
  const Bytes file = read_file(test::source_path("models/boss256.safetensors"));
  EXPECT_TRUE(Model::parse(file).serialise() == file);
}

TEST(Model, JudgesOnlyKindsThatItHasSeen) {
  const KnownImages& known = builtin_model().known;
  ImageTraits image = traits_of(read_luminance(test::source_path("samples/covers/cat-left.jpg")));
  EXPECT_EQ(known.obstacle(image), "");
  EXPECT_THAT(known.obstacle({image.kind, 0}), testing::HasSubstr("flatter"));
  ++image.kind.quant[63];
  EXPECT_THAT(known.obstacle(image), testing::HasSubstr("not seen that quantisation table"));
  ++image.kind.width;
  EXPECT_THAT(known.obstacle(image), testing::HasSubstr("not seen that size"));
}

}  // namespace
}  // namespace stegpool
