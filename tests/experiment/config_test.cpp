#include "stegpool/experiment/config.h"

#include "stegpool/experiment/cache.h"
#include "stegpool/experiment/study.h"
#include "support/support.h"

namespace stegpool {
namespace {

ExperimentConfig shipped(const char* name) {
  return read_config(test::source_path("experiments") / name);
}

TEST(Config, DefaultsAreThePapersProtocol) {
  const ExperimentConfig config = parse_config("title = 'x'", "f");
  EXPECT_EQ(config.detector_fraction, 0.5);
  EXPECT_EQ(config.study.learn_covers(5000), 2500);
  EXPECT_EQ(config.detector.payloads.size(), 11);
  EXPECT_THAT(config.study.sizes, testing::ElementsAre(2, 4, 6, 10, 20, 50, 100, 200));
  EXPECT_EQ(config.study.payloads.at(0).text(), "0.1bpc");
  EXPECT_EQ(config.study.strategies.size(), 6);
  EXPECT_EQ(config.study.pairs, 5000);
  EXPECT_EQ(config.study.runs, 10);
}

TEST(Config, TheFurtherStudiesCanReuseThePapersDetectorsAndScores) {
  const ExperimentConfig paper = shipped("pooled-2019.toml");
  for (const char* name :
       {"unseen-strategy.toml", "unknown-payload.toml", "mixed-sizes.toml", "exact.toml"}) {
    const ExperimentConfig other = shipped(name);
    EXPECT_EQ(other.study.seed.value, paper.study.seed.value);
    EXPECT_EQ(other.detector_fraction, paper.detector_fraction);
    EXPECT_EQ(other.detectors, paper.detectors);
    EXPECT_EQ(other.detector.normalisation, paper.detector.normalisation);
    EXPECT_EQ(other.table.grid, paper.table.grid);
    EXPECT_TRUE(std::ranges::equal(other.detector.payloads, paper.detector.payloads, {},
                                   &Payload::amount, &Payload::amount));
  }
}

TEST(Config, ReadsFilesAsPeopleSaveThem) {
  const StudyOptions plain =
      parse_config("[bags]\nsizes = [4]\npairs = 5000\nbeta = 1.0", "f").study;
  const StudyOptions loose =
      parse_config("\xEF\xBB\xBF[bags]\r\nsizes = 4\r\npairs = 5e3\r\nbeta = 1\r\n", "f").study;
  EXPECT_EQ(digest(loose), digest(plain));
  EXPECT_EQ(loose.sizes, plain.sizes);
}

TEST(Config, MistakesNameTheirLineAndTheWayOut) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"", "f:1: the file sets nothing"},
      {"\ntitle = x", "f:2: not valid TOML"},
      {"[bags]\nsize = [2]", "f:2: unknown key 'size'; did you mean 'sizes'?"},
      {"\n[bag]\nsizes = [2]", "f:2: unknown section 'bag'; did you mean 'bags'?"},
      {"runs = 2", "f:1: the key 'runs' belongs under [bags]"},
      {"[bags]\nseed = 2", "f:2: the key 'seed' belongs above the first section"},
      {"detector = 'ridge'", "f:1: 'detector' is a section"},
      {"[bags]\nstrategies = [\n'ims',\n'delz']",
       "f:4: bags.strategies: unknown strategy 'delz'; did you mean 'dels'?"},
      {"[poolers]\nnames = ['clear']", "did you mean 'clair'?"},
      {"[detector]\nnames = 'rigde'", "did you mean 'ridge'?"},
      {"[bags]\npayloads = [0.1]",
       "f:2: bags.payloads: expected a payload in quotes and with a unit"},
      {"[bags]\npayloads = ['0bpc']", "above zero"},
      {"[bags]\npayloads = ['1.2bpc']", "at most 1bpc"},
      {"[bags]\npayloads = ['0.1bpc', '0.10 bpc']", "listed twice"},
      {"[bags]\nsizes = []", "the list is empty"},
      {"[bags]\nsizes = [0]", "from 1 to 100000, not 0"},
      {"[bags]\nruns = 1.5", "not 1.5"},
      {"[bags]\nruns = '3'", "not the text \"3\""},
      {"[bags]\nbeta = nan", "above 0 and at most 1"},
      {"[bags]\npairs = 1000000", "f:2: bags.pairs: pairs times the bag size"},
      {"[covers]\nlearn = 0.5", "f:2: covers.learn: the detector and the poolers' learning leave"},
      {"[detector]\npayloads = ['1bpc']", "list \"0bpc\""},
      {"[scores]\npayloads = ['0.3bpc']", "f:2: scores.payloads: images will carry 1bpc"},
      {"[report]\nbag_size = 3", "choose one of bags.sizes"},
      {"bags.strategies = 'ims'\npoolers.unknown = 'strategy'", "f:2: poolers.unknown: leaving"},
  };
  for (const auto& mistake : cases) EXPECT_ERROR(parse_config(mistake.first, "f"), mistake.second);
}

TEST(Shard, CountsFromOne) {
  EXPECT_EQ(Shard::parse("1/3").index, 0);
  EXPECT_EQ(Shard::parse("3/3").count, 3);
  for (const char* wrong : {"0/3", "4/3", "1", "1/", "/3", "-1/3", "1/3x", "1/0"}) {
    EXPECT_ERROR(Shard::parse(wrong), "is not a shard");
  }
}

}  // namespace
}  // namespace stegpool
