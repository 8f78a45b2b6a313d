#include "stegpool/features/gfr/gfr.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "stegpool/core/npy.h"
#include "stegpool/image/jpeg.h"
#include "support/oracles.h"
#include "support/support.h"

namespace stegpool {
namespace {

std::vector<float> gfr_of(const CoefficientPlane& plane) {
  std::vector<float> features(kGfrSize);
  extract_gfr(plane, features);
  return features;
}

std::vector<double> literal_gabor(std::size_t phase, double sigma, std::size_t orientation) {
  const double theta = std::numbers::pi * static_cast<double>(orientation) / 32;
  std::vector<double> taps;
  double sum = 0, magnitude = 0;
  for (int r = 0; r < 8; ++r) {
    for (int s = 0; s < 8; ++s) {
      const double x = s - 3.5, y = 3.5 - r;
      const double u = x * std::cos(theta) + y * std::sin(theta);
      const double v = -x * std::sin(theta) + y * std::cos(theta);
      taps.push_back(
          std::exp(-(u * u + v * v / 4) / (2 * sigma * sigma)) *
          std::cos(std::numbers::pi * (1.12 * u / sigma + static_cast<double>(phase) / 2)));
      sum += taps.back();
      magnitude += std::abs(taps.back());
    }
  }
  for (double& tap : taps) tap -= std::abs(tap) * sum / magnitude;
  return taps;
}

// The 125 features of one phase, scale and pair of orientations, by plain convolution.
std::vector<double> literal_histograms(const Matrix<double>& samples, double finest_step,
                                       std::size_t index) {
  const std::size_t scale = index / 17 % 4;
  std::vector<double> counts(125), totals(25);
  for (const std::size_t k : {index % 17, (32 - index % 17) % 32}) {
    const std::vector<double> filter =
        literal_gabor(index / 68, 0.5 + 0.25 * static_cast<double>(scale), k);
    const double* taps = filter.data();
    const std::size_t stride = samples.cols();
    for (std::size_t i = 0; i + 7 < samples.rows(); ++i) {
      for (std::size_t j = 0; j + 7 < stride; ++j) {
        const double* patch = &samples(i, j);
        double residual = 0;
        for (std::size_t t = 0; t < 64; ++t)
          residual += taps[63 - t] * patch[t / 8 * stride + t % 8];
        const double level = std::abs(residual) / (finest_step * static_cast<double>(scale + 1));
        const std::size_t place = 5 * std::min(i % 8, 8 - i % 8) + std::min(j % 8, 8 - j % 8);
        ++counts[5 * place + std::min<std::size_t>(std::lround(level), 4)];
        ++totals[place];
      }
    }
  }
  for (std::size_t i = 0; i < counts.size(); ++i) counts[i] /= totals[i / 5];
  return counts;
}

void expect_literal_gfr(std::size_t width, std::size_t height, std::size_t every) {
  const CoefficientPlane plane = test::synthetic_plane(width, height, Seed{width});
  const Matrix<double> samples = test::exact_samples(plane);
  const double step =
      0.5 + 1.5 * (std::accumulate(plane.quant.begin(), plane.quant.end(), 0) - 369) / 1489;
  std::vector<std::vector<double>> expected;
  for (std::size_t index = every / 2; index < 136; index += every) {
    expected.push_back(literal_histograms(samples, step, index));
  }
  test::on_every_target([&] {
    const std::vector<float> found = gfr_of(plane);
    double difference = 0;
    for (std::size_t i = 0; i < 125 * expected.size(); ++i) {
      difference += std::abs(found[125 * (every / 2 + i / 125 * every) + i % 125] -
                             expected[i / 125][i % 125]);
    }
    // A residual within rounding of a bin's edge may fall on either side.
    EXPECT_LT(difference / static_cast<double>(125 * expected.size()), 1e-5)
        << width << "x" << height;
  });
}

TEST(Gfr, MatchesPlainConvolutionForEveryFilter) {
  expect_literal_gfr(12, 12, 1);
  expect_literal_gfr(37, 21, 1);
}

TEST(Gfr, MatchesPlainConvolutionAcrossTiles) {
  expect_literal_gfr(530, 19, 29);
  expect_literal_gfr(15, 270, 23);
}

TEST(Gfr, CountsAFlatImageWithoutOverflow) {
  CoefficientPlane flat = test::synthetic_plane(300, 72, Seed{});
  std::fill(flat.coefficients.begin(), flat.coefficients.end(), 0);
  test::on_every_target([&] {
    const std::vector<float> found = gfr_of(flat);
    for (std::size_t i = 0; i < kGfrSize; i += 5) ASSERT_EQ(found[i], 1);
  });
}

TEST(Gfr, RefusesAnImageWithAnEmptyClass) {
  EXPECT_ERROR(gfr_of(test::synthetic_plane(11, 100, Seed{})), "too small");
}

TEST(Gfr, MatchesTheOriginalCode) {
  SKIP_WITHOUT_TEST_DATA();
  for (const std::string name : {"reference/seal1", "reference/seal2"}) {
    const CoefficientPlane plane = read_luminance(test::data_path(name + ".jpg"));
    const NpyArray expected = parse_npy(read_file(test::data_path(name + "_gfr.npy")));
    test::on_every_target([&] {
      const std::vector<float> found = gfr_of(plane);
      double worst = 0, sum = 0;
      for (std::size_t i = 0; i < kGfrSize; ++i) {
        const double difference = std::abs(found[i] - expected.values[i]);
        worst = std::max(worst, difference);
        sum += difference;
      }
      EXPECT_LT(worst, 1e-3);
      EXPECT_LT(sum / kGfrSize, 1e-5);
    });
  }
}

}  // namespace
}  // namespace stegpool
