#include "stegpool/cost/jmipod.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/oracles.h"
#include "support/support.h"

namespace stegpool {
namespace {

Matrix<double> wiener_residual(const Matrix<double>& samples) {
  Matrix<double> residual(samples.rows(), samples.cols());
  Matrix<double> variance = residual;
  double noise = 0;
  for (std::size_t y = 0; y < samples.rows(); ++y) {
    for (std::size_t x = 0; x < samples.cols(); ++x) {
      double mean = 0;
      double square = 0;
      for (std::size_t k = 0; k < 4; ++k) {
        const bool inside = y + k / 2 < samples.rows() && x + k % 2 < samples.cols();
        const double value = inside ? samples(y + k / 2, x + k % 2) : 0;
        mean += value / 4;
        square += value * value / 4;
      }
      residual(y, x) = samples(y, x) - mean;
      noise +=
          (variance(y, x) = square - mean * mean) / static_cast<double>(samples.values().size());
    }
  }
  for (std::size_t i = 0; i < samples.values().size(); ++i) {
    residual.data()[i] *= noise / std::max(variance.data()[i], noise);
  }
  return residual;
}

double pixel_variance(const Matrix<double>& residual, int y, int x) {
  const auto basis = [](int u, int a) {
    return std::sqrt(2.0 / 3) * std::cos(std::numbers::pi * u * (2 * a + 1) / 6);
  };
  double sum = 0;
  for (const auto& [u, v] : {std::pair{1, 2}, {2, 1}, {2, 2}}) {
    double coefficient = 0;
    for (int k = 0; k < 9; ++k) {
      coefficient += basis(u, k / 3) * basis(v, k % 3) *
                     test::mirrored_at(residual, y - 1 + k / 3, x - 1 + k % 3);
    }
    sum += coefficient * coefficient / 3;
  }
  return sum;
}

double literal_information(const CoefficientPlane& plane, const Matrix<double>& residual, int row,
                           int col, int mode) {
  constexpr double kWeights[] = {1, 3, 1, 3, 4, 3, 1, 3, 1};
  double information = 0;
  for (int n = 0; n < 9; ++n) {
    const int top = 8 * std::clamp(row - 1 + n / 3, 0, static_cast<int>(plane.block_rows()) - 1);
    const int left = 8 * std::clamp(col - 1 + n % 3, 0, static_cast<int>(plane.block_cols()) - 1);
    double variance = 0;
    for (int k = 0; k < 64; ++k) {
      const double weight =
          test::cosine_basis(mode / 8, k / 8) * test::cosine_basis(mode % 8, k % 8);
      variance += std::pow(weight / plane.quant[mode], 2) *
                  pixel_variance(residual, top + k / 8, left + k % 8);
    }
    information += kWeights[n] / std::pow(std::max(variance, 1e-5), 2);
  }
  return information;
}

TEST(Jmipod, FisherInformationMatchesItsDefinition) {
  const CoefficientPlane plane = test::synthetic_plane(40, 144, Seed{4});
  const Matrix<double> residual = wiener_residual(test::exact_samples(plane));
  const int places[][3] = {{0, 0, 0}, {17, 4, 63}, {15, 2, 1}, {16, 0, 8}, {5, 4, 29}, {17, 1, 42}};
  for (const auto& [row, col, mode] : places) {
    const double expected = literal_information(plane, residual, row, col, mode);
    const std::size_t index = plane.block_offset(row, col) + mode;
    test::on_every_target(
        [&] { EXPECT_NEAR(jmipod_fisher_information(plane)[index], expected, 1e-3 * expected); });
  }
}

TEST(Jmipod, StaysFiniteOnFlatAndTinyImages) {
  CoefficientPlane flat = test::synthetic_plane(24, 24, Seed{});
  std::fill(flat.coefficients.begin(), flat.coefficients.end(), 0);
  for (const float value : jmipod_fisher_information(flat)) ASSERT_TRUE(std::isnormal(value));
  EXPECT_TRUE(jmipod_fisher_information(test::synthetic_plane(7, 100, Seed{})).empty());
}

}  // namespace
}  // namespace stegpool
