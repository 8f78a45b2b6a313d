#include "stegpool/detect/sample_pairs.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "stegpool/core/inputs.h"
#include "stegpool/image/pixels_file.h"
#include "support/support.h"

namespace stegpool {
namespace {

Pixels with_replaced_bits(Pixels image, double rate, Random& random) {
  for (std::uint16_t& sample : image.samples) sample ^= random.uniform() < rate / 2 ? 1 : 0;
  return image;
}

Pixels noisy_waves(Random& random) {
  Pixels image = allocate_pixels(256, 256, 1);
  for (std::size_t i = 0; i < image.samples.size(); ++i) {
    const double wave = std::sin(double(i % 256) / 70) + std::sin(double(i) / 9000);
    image.samples[i] = std::lround(128 + 45 * wave + 2 * random.normal());
  }
  return image;
}

TEST(SamplePairs, CountsFollowTheDefinition) {
  Random random(Seed{1});
  for (int trial = 0; trial < 20; ++trial) {
    const std::uint16_t white = trial % 2 == 0 ? 255 : 65535;
    Pixels image = allocate_pixels(1 + random.below(90), 3, trial % 4 < 2 ? 1 : 3, white);
    for (std::uint16_t& sample : image.samples) sample = (random.below(12) - 6) & white;
    PairCounts expected;
    for (std::size_t i = image.channels; i < image.samples.size(); ++i) {
      const int u = image.samples[i - image.channels], v = image.samples[i];
      if (i % image.row_size() < image.channels || std::min(u, v) < 2) continue;
      if (std::max(u, v) > white - 2) continue;
      ++expected.pairs;
      expected.equal += u == v;
      expected.rising_to_even += v % 2 == 0 ? u < v : u > v;
      expected.close += u / 2 == v / 2;
    }
    test::on_every_target([&] { EXPECT_TRUE(count_pairs(image) == expected); });
  }
}

TEST(SamplePairs, EstimatesTheRate) {
  Random random(Seed{2});
  const Pixels cover = noisy_waves(random);
  for (const double rate : {0.0, 0.2, 0.5, 1.0}) {
    const auto estimate = sample_pairs(with_replaced_bits(cover, rate, random));
    // Embedding shrinks the asymmetry that is measured, so the noise grows with the rate.
    EXPECT_NEAR(estimate.rate, rate, rate < 1 ? 2 * estimate.standard_error / (1 - rate) : 0.2);
    EXPECT_EQ(sample_pairs_p_value({&estimate, 1}) < 0.01, rate > 0);
  }
}

TEST(SamplePairs, DoesNotJudgeWhatBreaksItsAssumptions) {
  Random random(Seed{3});
  Pixels image = noisy_waves(random);
  for (std::uint16_t& sample : image.samples) sample &= ~1;
  EXPECT_THAT(std::string(sample_pairs(image).obstacle), testing::HasSubstr("gaps"));
  std::ranges::fill(image.samples, 255);
  const auto blank = sample_pairs(image);
  EXPECT_THAT(std::string(blank.obstacle), testing::HasSubstr("too few"));
  EXPECT_EQ(sample_pairs_p_value({&blank, 1}), 1);
}

TEST(SamplePairs, ASharedBiasDoesNotAddUpToAnAlarm) {
  std::vector<SamplePairsEstimate> bag(10'000,
                                       {.rate = 0.03, .standard_error = 0.02, .bias_bound = 0.02});
  EXPECT_GT(sample_pairs_p_value(bag), 0.05);
  bag[7].rate = 0.9;
  EXPECT_LT(sample_pairs_p_value(bag), 0.02);
}

// The covers that no constant was chosen on, in the order of their numbers.
std::vector<Path> final_test_covers(const std::string& set) {
  std::map<std::size_t, Path> covers;
  std::size_t position = 0;
  for (const InputFile& file : find_files(std::vector{test::data_path(set)})) {
    const std::size_t number = set == "alaska" ? ++position : std::stoul(file.path.stem());
    if (set == "alaska" ? number % 3 == 0 : (number - 1) / 100 % 10 >= 8)
      covers[number] = file.path;
  }
  std::vector<Path> paths;
  paths.reserve(covers.size());
  for (const auto& entry : covers) paths.push_back(entry.second);
  return paths;
}

// Prints the table of docs/sample-pairs.md. Neighbouring covers, which share a camera, form a bag.
TEST(SamplePairs, ErrorRatesOnUnseenCovers) {
  SKIP_WITHOUT_TEST_DATA();
  Random random(Seed{4});
  for (const std::string set : {"boss256", "alaska"}) {
    std::map<double, std::vector<SamplePairsEstimate>> by_rate;
    for (const Path& path : final_test_covers(set)) {
      const Pixels cover = halve(read_pixels(path));
      by_rate[0].push_back(sample_pairs(cover));
      if (std::getenv("STEGPOOL_LONG_TESTS") == nullptr) continue;
      for (const double rate : {0.1, 0.3}) {
        by_rate[rate].push_back(sample_pairs(with_replaced_bits(cover, rate, random)));
      }
    }
    for (const auto& [rate, estimates] : by_rate) {
      for (const std::size_t size : {1, 10, 50}) {
        const std::size_t bags = estimates.size() / size;
        std::size_t flagged = 0;
        for (std::size_t i = 0; i < bags; ++i) {
          flagged += sample_pairs_p_value(std::span(estimates).subspan(i * size, size)) <= 0.01;
        }
        fmt::print("{} at {} bpp, bags of {}: {} of {}\n", set, rate, size, flagged, bags);
        if (rate == 0) {
          EXPECT_LE(flagged, divide_up(bags, 100));
        } else if (rate == 0.3 && size > 1) {
          EXPECT_GE(flagged, bags * 9 / 10);
        }
      }
    }
  }
}

TEST(SamplePairs, OrdinaryImagesRaiseNoAlarm) {
  SKIP_WITHOUT_TEST_DATA();
  std::vector<SamplePairsEstimate> all;
  for (const auto& file :
       find_files(std::vector{test::data_path("ordinary"), test::data_path("boss512")})) {
    if (pixel_format_of(read_start(file.path, 18)).empty()) continue;
    all.push_back(sample_pairs(read_pixels(file.path)));
    EXPECT_GT(sample_pairs_p_value({&all.back(), 1}), 0.01) << file.path;
  }
  EXPECT_EQ(all.size(), 24);
  EXPECT_GT(sample_pairs_p_value(all), 0.01);
}

}  // namespace
}  // namespace stegpool
