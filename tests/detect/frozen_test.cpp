#include <cmath>

#include "stegpool/detect/parzen_pooler.h"
#include "stegpool/detect/score_table.h"
#include "support/support.h"

namespace stegpool {
namespace {

// The file holds tiny models with round numbers, so that their outputs can be worked out by hand.
TensorFile frozen_parts() {
  return TensorFile::parse(read_file(test::source_path("tests/frozen/detect-v1.safetensors")));
}

TEST(FrozenParts, DetectorsStillGiveTheirScores) {
  // Both keep features 7, 3, 9 and 1.
  std::vector<float> features(feature_set("gfr").size, 0);
  features[7] = 9;
  features[3] = 1;
  features[9] = features[1] = 3;
  // 0.25 + 0.5 * (sqrt(9) - 1) - 1 * (sqrt(1) - 0.5)
  EXPECT_NEAR(Detector::load(frozen_parts(), "ridge.").score_features(features), 0.75, 1e-6);
  // 9/16 lies at 4.5 among the quantiles, and the bend takes 4.5 - 4 to 0.125.
  EXPECT_NEAR(Detector::load(frozen_parts(), "boosting.").score_features(features), 0.625, 1e-6);
}

TEST(FrozenParts, ThePoolerAndTheScoreTableStillLoad) {
  // One weight of 2 on the centre at 0.1, a deviation of 0.02, and a bias of -1.
  EXPECT_NEAR(ParzenPooler::load(frozen_parts()).image_score(0.12F), 2 * std::exp(-0.5) - 1, 1e-5);
  const ScoreTable table = ScoreTable::load(frozen_parts());
  EXPECT_EQ(table.grid(), (ScoreGrid{.rates = {0.5}, .seeds = 2}));
  EXPECT_THAT(std::vector(table.scores(1).begin(), table.scores(1).end()),
              testing::ElementsAre(4, 5, 6));
  EXPECT_EQ(table.curves(1).size.nonzero_ac, 20);
  EXPECT_EQ(table.curves(1).by_distortion.first_step, -3);
  EXPECT_THAT(table.curves(1).by_distortion.bits, testing::ElementsAre(0, 200));
}

}  // namespace
}  // namespace stegpool
