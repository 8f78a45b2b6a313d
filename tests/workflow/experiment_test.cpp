#include "stegpool/workflow/experiment.h"

#include "support/support.h"

namespace stegpool {
namespace {

TEST(ExperimentOnScores, ReportsOnSomeoneElsesDetectors) {
  // The first detector is perfect, and the second blind.
  constexpr std::size_t kCovers = 40;
  std::vector<float> scores;
  for (std::size_t i = 0; i < kCovers; ++i) scores.insert(scores.end(), {0, 1, 5, 5});
  const ScoreTable table({.rates = {1}, .seeds = 1},
                         std::vector(kCovers, ImageCurves{.size = {640, 64}, .capacity = 1000}),
                         scores);
  const ExperimentConfig config = parse_config(
      "[bags]\nsizes = 2\nstrategies = ['linear', 'greedy']\npairs = 20\nruns = 2", "test");
  const test::TemporaryFolder folder;
  const ExperimentResult result =
      experiment_on_scores(table, {"oracle", "blind"}, config, folder.path(), false);
  ASSERT_EQ(result.poolers.size(), 8);
  for (const PoolerSummary& row : result.poolers) {
    EXPECT_EQ(row.p_e, row.detector == "oracle" ? 0 : 0.5) << row.pooler;
  }
  EXPECT_TRUE(exists(folder / "figures/poolers-oracle-0.1bpc.svg"));
  EXPECT_ERROR(experiment_on_scores(table, {"a/b", "c"}, config, folder.path(), true),
               "cannot name");
  EXPECT_ERROR(experiment_on_scores(table, {"a"}, config, folder.path(), true), "has 2 detectors");
}

}  // namespace
}  // namespace stegpool
