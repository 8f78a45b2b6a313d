#include <cmath>

#include "stegpool/core/npy.h"
#include "stegpool/cost/methods.h"
#include "stegpool/image/jpeg.h"
#include "support/oracles.h"
#include "support/support.h"

namespace stegpool {
namespace {

double wavelet_tap(bool high, int k) {
  constexpr double kHigh[] = {-0.0544158422, 0.3128715909,  -0.6756307363, 0.5853546837,
                              0.0158291053,  -0.2840155430, -0.0004724846, 0.1287474266,
                              0.0173693010,  -0.0440882539, -0.0139810279, 0.0087460940,
                              0.0048703530,  -0.0003917404, -0.0006754494, -0.0001174768};
  return high ? kHigh[k] : (k % 2 == 0 ? 1 : -1) * kHigh[15 - k];
}

// The distortion of one change, by its definition: filter the image, and filter the change.
double literal_cost(const Matrix<double>& samples, int top, int left, int u, int v, int shift) {
  const auto impact = [](bool high, int frequency, int s) {
    double sum = 0;
    for (int a = std::max(15 - s, 0); a < std::min(23 - s, 16); ++a) {
      sum += wavelet_tap(high, a) * test::cosine_basis(frequency, s + a - 15);
    }
    return std::abs(sum);
  };
  double cost = 0;
  for (const auto& [down, across] : {std::pair{false, true}, {true, false}, {true, true}}) {
    for (int s = 0; s < 23; ++s) {
      for (int t = 0; t < 23; ++t) {
        double wavelet = 0;
        for (int k = 0; k < 256; ++k) {
          wavelet += wavelet_tap(down, k / 16) * wavelet_tap(across, k % 16) *
                     test::mirrored_at(samples, top - 15 + shift + s + k / 16,
                                       left - 15 + shift + t + k % 16);
        }
        cost += impact(down, u, s) * impact(across, v, t) / (1.0 / 64 + std::abs(wavelet));
      }
    }
  }
  return cost;
}

TEST(Juniward, MatchesItsDefinitionAtBordersAndTileSeams) {
  const CoefficientPlane plane = test::synthetic_plane(531, 269, Seed{1});
  const Matrix<double> samples = test::libjpeg_samples(plane);
  const int places[][4] = {{0, 0, 0, 0}, {31, 63, 1, 6}, {32, 64, 7, 2}, {32, 65, 3, 3}};
  for (const int shift : {0, 1}) {
    std::vector<std::pair<std::size_t, double>> expected;
    for (const auto& [row, col, u, v] : places) {
      const int mode = 8 * u + v;
      expected.emplace_back(
          plane.block_offset(row, col) + mode,
          plane.quant[mode] * literal_cost(samples, 8 * row, 8 * col, u, v, shift));
    }
    test::on_every_target([&] {
      const Costs costs = cost_method(shift == 1 ? "juniward" : "juniward-centred").costs(plane);
      for (const auto& [index, cost] : expected) EXPECT_NEAR(costs.up()[index], cost, 1e-3 * cost);
    });
  }
}

TEST(Juniward, MatchesTheOriginalCode) {
  SKIP_WITHOUT_TEST_DATA();
  const char* cases[][3] = {{"seal1.jpg", "juniward", "seal1_juniward.npy"},
                            {"seal2.jpg", "juniward", "seal2_juniward.npy"},
                            {"seal1.jpg", "juniward-centred", "seal1_juniward_centred.npy"}};
  for (const auto& names : cases) {
    const CoefficientPlane plane = read_luminance(test::data_path("reference") / names[0]);
    const NpyArray expected = parse_npy(read_file(test::data_path("reference") / names[2]));
    test::on_every_target([&] {
      const Costs costs = cost_method(names[1]).costs(plane);
      ASSERT_EQ(costs.size(), expected.values.size());
      const float* found = costs.up().data();
      float worst = 0;
      for (const float cost : expected.values)
        worst = std::max(worst, std::abs(*found++ / cost - 1));
      EXPECT_LT(worst, 1e-3) << names[2];
    });
  }
}

TEST(CostMethod, MakesEdgeBlocksAndExtremeChangesWet) {
  CoefficientPlane plane = test::synthetic_plane(20, 9, Seed{2});
  plane.coefficients[1] = 1023;
  plane.coefficients[2] = -1023;
  const Costs costs = cost_method("juniward").costs(plane);
  for (std::size_t i = 0; i < costs.size(); ++i) {
    EXPECT_EQ(costs.up()[i] >= kWetCost, i >= 128 || i == 1) << i;
    EXPECT_EQ(costs.down()[i] >= kWetCost, i >= 128 || i == 2) << i;
  }
}

}  // namespace
}  // namespace stegpool
