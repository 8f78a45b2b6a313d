#include "stegpool/experiment/study.h"

#include <cmath>

#include "stegpool/experiment/image_stages.h"
#include "stegpool/image/jpeg.h"
#include "support/support.h"

namespace stegpool {
namespace {

/// A detector of one's own: each cover has a normal offset, and its score is `response` above that.
ScoreTable table_of(std::size_t covers, Seed seed, double (*response)(double)) {
  const ScoreGrid grid{.rates = {0.1, 0.2, 0.4, 1}, .seeds = 1};
  Random random(seed);
  std::vector<float> scores;
  for (std::size_t i = 0; i < covers; ++i) {
    const double offset = random.normal();
    scores.push_back(static_cast<float>(offset));
    for (const double rate : grid.rates)
      scores.push_back(static_cast<float>(offset + response(rate)));
  }
  return {grid, std::vector(covers, ImageCurves{.size = {1000, 100}, .capacity = 1500}), scores};
}

double proportional(double rate) { return 10 * rate; }
/// Heavy payloads move the score the other way, so knowing only light ones is of no use.
double two_faced(double rate) { return rate < 0.15 ? 6 : -6; }

StudyOptions study_of(const std::string& text) { return parse_config(text, "test").study; }

double normal_tail(double x) { return std::erfc(x / std::sqrt(2)) / 2; }

TEST(Study, IntervalsCoverTheTrueErrorThoughBagsShareImages) {
  // With the mean of four scores, each moved by one deviation, P_E is known.
  const double truth = normal_tail(1);
  for (const std::size_t runs : {1, 3}) {
    const StudyOptions options =
        study_of("poolers.names = 'mean'\n[bags]\nsizes = 4\nstrategies = 'linear'\npairs = 1000");
    constexpr std::size_t kStudies = 100;
    std::size_t covered = 0;
    double width = 0, squares = 0;
    for (std::size_t i = 0; i < kStudies; ++i) {
      const ScoreTable table = table_of(400, Seed{i}, proportional);
      std::vector<RunErrors> errors;
      for (std::size_t run = 0; run < runs; ++run) {
        errors.push_back(run_trial(table, options, {run, options.payloads[0], 4}, {}).errors[0]);
      }
      const ErrorRate rate = combine_runs(errors, options.pairs, 0.5);
      covered += rate.low <= truth && truth <= rate.high ? 1 : 0;
      width += (rate.high - rate.low) / kStudies;
      squares += std::pow(rate.p_e - truth, 2) / kStudies;
    }
    EXPECT_GE(covered, 88) << runs;
    EXPECT_LT(width, 1.3 * 2 * 1.96 * std::sqrt(squares)) << runs;
  }
}

TEST(Study, NoErrorsStillGiveAnInterval) {
  const ErrorRate rate = combine_runs(std::vector<RunErrors>(3), 500, 0.5);
  EXPECT_EQ(rate.low, 0);
  EXPECT_NEAR(rate.high, 3.84 / 1000, 1e-4);
}

class TwoFacedStudy : public testing::Test {
 protected:
  StudyResults run(const std::string& text) const {
    return {table_,
            study_of("poolers.names = ['disc', 'clair']\nbags.pairs = 200\nbags.runs = 1\n" + text),
            Cache(folder_.path())};
  }
  static constexpr std::size_t kDisc = 0, kClair = 1;
  test::TemporaryFolder folder_;
  ScoreTable table_ = table_of(400, Seed{1}, two_faced);
};

TEST_F(TwoFacedStudy, ALeftOutStrategyIsHiddenFromDiscButNotFromClair) {
  const std::string text = "bags.sizes = 4\nbags.strategies = ['linear', 'greedy']\n";
  EXPECT_LT(run(text).rate({0, 0, {0, kDisc, 1}}).p_e, 0.05);
  const StudyResults blind = run(text + "poolers.unknown = 'strategy'");
  EXPECT_GT(blind.rate({0, 0, {0, kDisc, 1}}).p_e, 0.4);
  EXPECT_LT(blind.rate({0, 0, {0, kClair, 1}}).p_e, 0.05);
}

TEST_F(TwoFacedStudy, OnePoolerServesAllPayloadsWhenThePayloadIsUnknown) {
  const std::string text =
      "bags.sizes = 2\nbags.strategies = 'linear'\nbags.payloads = ['0.1bpc', '0.4bpc']\n";
  const auto judge_covers_alike = [](const StudyResults& results, std::size_t pooler) {
    return results.outputs(0, {0, pooler, 0}, false) == results.outputs(1, {0, pooler, 0}, false);
  };
  EXPECT_FALSE(judge_covers_alike(run(text), kDisc));
  const StudyResults blind = run(text + "poolers.unknown = 'payload'");
  EXPECT_TRUE(judge_covers_alike(blind, kDisc));
  EXPECT_FALSE(judge_covers_alike(blind, kClair));
  EXPECT_LT(blind.overall(1, 0, kDisc), 0.02);
}

TEST_F(TwoFacedStudy, AnUnknownSizeChangesDiscAlone) {
  const std::string text = "bags.sizes = [2, 8]\nbags.strategies = 'greedy'\n";
  const StudyResults known = run(text);
  const StudyResults blind = run(text + "poolers.unknown = 'size'");
  EXPECT_NE(known.outputs(0, {0, kDisc, 0}, true), blind.outputs(0, {0, kDisc, 0}, true));
  EXPECT_EQ(known.outputs(0, {0, kClair, 0}, true), blind.outputs(0, {0, kClair, 0}, true));
}

TEST_F(TwoFacedStudy, GreedyAndUsesBetaCoincideOnBagsOfTwo) {
  const StudyResults results = run("bags.sizes = 2\nbags.strategies = ['greedy', 'uses-beta']");
  EXPECT_EQ(results.outputs(0, {0, kDisc, 0}, true), results.outputs(0, {0, kDisc, 1}, true));
}

TEST_F(TwoFacedStudy, RefusesWhatTheTableCannotAnswer) {
  EXPECT_ERROR(run("bags.sizes = 300"), "the bags need 300");
  EXPECT_ERROR(run("bags.sizes = 2\nbags.strategies = 'linear'\nbags.payloads = '1.2bpc'"),
               "tabulated up to 1bpc");
}

TEST(Study, TabulatedAndExactScoresGiveTheSameErrors) {
  const test::TemporaryFolder folder;
  for (std::uint64_t i = 0; i < 60; ++i) {
    const CoefficientPlane plane = test::synthetic_plane(16, 16, Seed{i});
    write_file(folder / fmt::format("{}.jpg", i), encode_new_jpeg({&plane, 1}), false);
  }
  const std::vector<Cover> covers = list_covers(find_files({&folder.path(), 1})).covers;
  // A cheap detector: embedding turns zeros into odd values.
  const Scorer odd_values = [](const CoefficientPlane& plane) {
    const auto odd = [](std::int16_t value) { return value % 2 != 0; };
    return std::vector{static_cast<float>(std::ranges::count_if(plane.coefficients, odd))};
  };
  const ScoreTable table = tabulate_scores(covers, odd_values, {.grid = {.seeds = 8}});
  const StudyOptions options = study_of(
      "poolers.names = 'mean'\n[bags]\nsizes = 3\npayloads = '0.6bpc'\npairs = 200\nruns = 1");
  const Cache cache(folder / "cache");
  const StudyResults tabulated(table, options, cache);
  const StudyResults exact(table, options, cache,
                           exact_scorer(covers, table, odd_values, cost_method("juniward")));
  EXPECT_NE(exact.outputs(0, {0, 0, 0}, true), tabulated.outputs(0, {0, 0, 0}, true));
  for (std::size_t s = 0; s < options.strategies.size(); ++s) {
    const double error = exact.rate({0, 0, {0, 0, s}}).p_e;
    EXPECT_GT(error, 0.02);
    EXPECT_LT(error, 0.3);
    EXPECT_NEAR(tabulated.rate({0, 0, {0, 0, s}}).p_e, error, 0.04);
  }
}

}  // namespace
}  // namespace stegpool
