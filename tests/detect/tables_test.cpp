#include <cmath>
#include <numeric>
#include <set>

#include "stegpool/core/parallel.h"
#include "stegpool/detect/bags.h"
#include "stegpool/image/jpeg.h"
#include "support/support.h"

namespace stegpool {
namespace {

class WithCovers : public testing::Test {
 protected:
  void write_cover(const std::string& name, std::size_t side, std::uint64_t seed) const {
    const CoefficientPlane plane = test::synthetic_plane(side, side, Seed{seed});
    write_file(folder_ / name, encode_new_jpeg({&plane, 1}), false);
  }
  CoverList listed() const { return list_covers(find_files({&folder_.path(), 1})); }
  std::vector<Cover> covers(std::size_t count) const {
    for (std::size_t i = 0; i < count; ++i) write_cover(fmt::format("{}.jpg", i), 32, i);
    return listed().covers;
  }

  test::TemporaryFolder folder_;
};

std::vector<float> nonzero_count(const CoefficientPlane& plane) {
  return {static_cast<float>(cover_size(plane).nonzero_ac)};
}

template <class Model>
Bytes saved(const Model& model) {
  TensorFile file;
  model.save(file);
  return file.serialise();
}

std::vector<Payload> three_payloads() {
  return {Payload::parse("0bpc"), Payload::parse("0.5bpc"), Payload::parse("1bpc")};
}

TEST_F(WithCovers, CopiesCountOnceAndUnusableFilesAreNamed) {
  write_cover("a.jpg", 32, 1);
  write_cover("copy.jpg", 32, 1);
  write_cover("tiny.jpg", 8, 2);
  write_file(folder_ / "notes.txt", "text", false);
  const CoverList list = listed();
  ASSERT_EQ(list.covers.size(), 1);
  EXPECT_EQ(list.duplicates, 1);
  ASSERT_EQ(list.skipped.size(), 2);
  EXPECT_THAT(list.skipped[1].reason, testing::HasSubstr("too small"));

  std::filesystem::remove(folder_ / "a.jpg");
  write_cover("a.jpg", 32, 3);
  EXPECT_ERROR(list.covers[0].load(), "a.jpg: changed while it was in use");
}

TEST_F(WithCovers, DetectorEstimatesPayloadsOfUnseenCoversWhateverTheOrderAndThreads) {
  std::vector<Cover> all = covers(24);
  const DetectorOptions options{.payloads = three_payloads()};
  const Detector detector = Detector::train(all, learner("ridge"), options);
  std::ranges::reverse(all);
  with_threads(1, [&] {
    EXPECT_TRUE(saved(Detector::train(all, learner("ridge"), options)) == saved(detector));
  });
  const Embedder unseen(test::synthetic_plane(32, 32, Seed{99}), cost_method("juniward"));
  EXPECT_NEAR(detector.score(unseen.cover()), 0, 0.25);
  EXPECT_NEAR(detector.score(unseen.stego(1, Seed{1})), 1, 0.25);
  EXPECT_EQ(Detector::load(TensorFile::parse(saved(detector))).score(unseen.cover()),
            detector.score(unseen.cover()));
  EXPECT_ERROR(Detector::train({all.data(), 1}, learner("ridge"), options), "at least 2");
}

TEST_F(WithCovers, ARowLimitThinsPayloadsAndThenCovers) {
  const std::vector<Cover> all = covers(10);
  const auto set_within = [&](std::size_t rows) {
    return extract_detector_data(all, {.payloads = three_payloads(), .max_rows = rows}).set;
  };
  const TrainingSet thinned = set_within(25);
  EXPECT_EQ(thinned.rows.rows(), 20);
  EXPECT_EQ(thinned.held_out(), 2);
  EXPECT_EQ(std::set(thinned.targets.begin(), thinned.targets.end()).size(), 3);
  EXPECT_EQ(set_within(9).rows.rows(), 8);
}

TEST_F(WithCovers, TablesMadeInPartsAndStoredEqualOneMadeWhole) {
  const std::vector<Cover> all = covers(5);
  const ScoreTable whole = tabulate_scores(all, nonzero_count, {});
  EXPECT_EQ(whole.scores(3).front(), nonzero_count(all[3].load()).front());
  ScoreTable joined = tabulate_scores({all.data(), 2}, nonzero_count, {});
  joined.append(ScoreTable::load(
      TensorFile::parse(saved(tabulate_scores({all.data() + 2, 3}, nonzero_count, {})))));
  EXPECT_TRUE(saved(joined) == saved(whole));

  TensorFile file = TensorFile::parse(saved(whole));
  file.put("curve_bits", std::vector{1.0F});
  EXPECT_ERROR(ScoreTable::load(file), "damaged");
}

TEST_F(WithCovers, BagsCarryTheirPayloadUnderEveryStrategy) {
  const ScoreTable table = tabulate_scores(covers(6), nonzero_count, {});
  const BagMembers members =
      draw_members(std::vector<std::size_t>{0, 2, 3, 5}, std::vector<std::size_t>{2, 4}, 60, {});
  Sender sender{.payloads = {Payload::parse("0.1bpc")}};
  for (const Strategy& rule : strategies()) sender.strategies.push_back(&rule);
  const BagRates rates = spread_messages(table, members, sender, {});
  std::set<std::size_t> sizes;
  for (std::size_t i = 0; i < members.size(); ++i) {
    sizes.insert(members[i].size());
    EXPECT_EQ(std::set(members[i].begin(), members[i].end()).size(), members[i].size());
    EXPECT_NEAR(std::accumulate(rates[i].begin(), rates[i].end(), 0.0),
                0.1 * static_cast<double>(rates[i].size()), 1e-5);
  }
  EXPECT_EQ(sizes, (std::set<std::size_t>{2, 4}));
  EXPECT_EQ(std::set(members.values().begin(), members.values().end()),
            (std::set<std::size_t>{0, 2, 3, 5}));
}

TEST(ScoreTable, DrawsHaveTheMeanAndVarianceOfFreshScores) {
  // The true score is 2 * rate, with noise whose variance is the rate.
  constexpr std::size_t kCovers = 20000;
  const ScoreGrid grid{.rates = {1, 2}, .seeds = 2};
  Random random(Seed{1});
  std::vector<float> scores;
  for (std::size_t i = 0; i < kCovers; ++i) {
    for (const double rate : {0, 1, 1, 2, 2}) {
      scores.push_back(static_cast<float>(2 * rate + std::sqrt(rate) * random.normal()));
    }
  }
  const ScoreTable table(grid, std::vector<ImageCurves>(kCovers), scores);
  for (const double rate : {0.0, 0.3, 1.0, 1.5}) {
    double sum = 0, squares = 0;
    for (std::size_t i = 0; i < kCovers; ++i) {
      const double noise = table.draw(i, 0, rate, random) - 2 * rate;
      sum += noise;
      squares += noise * noise;
    }
    EXPECT_NEAR(sum / kCovers, 0, 0.03);
    EXPECT_NEAR(squares / kCovers, rate, 0.04 * rate);
  }
  EXPECT_THAT(table.draw(0, 0, 7, random),
              testing::AnyOf(testing::FloatEq(scores[3]), testing::FloatEq(scores[4])));
}

TEST(ScoreTable, DrawsFollowACurvedResponse) {
  // The score is the rate's square. A straight line would give 2.5.
  const ScoreTable table({.rates = {1, 2, 3}, .seeds = 1}, std::vector<ImageCurves>(1),
                         {0, 1, 4, 9});
  Random random(Seed{1});
  EXPECT_FLOAT_EQ(table.draw(0, 0, 1.5, random), 2.25F);
}

TEST(ScoreTable, RefusesScoresThatDoNotFit) {
  const std::vector<ImageCurves> two(2);
  const ScoreGrid grid{.rates = {0.1}, .seeds = 1};
  EXPECT_ERROR(ScoreTable(grid, two, {1, 2, 3}), "needs 4 scores");
  EXPECT_ERROR(ScoreTable(grid, two, {1, 2, NAN, 4}), "cover 1 is nan");
  EXPECT_ERROR(ScoreTable({.rates = {0.2, 0.1}}, two, {}), "0.1 follows 0.2");
}

}  // namespace
}  // namespace stegpool
