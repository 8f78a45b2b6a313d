#include "stegpool/image/decompress.h"

#include "support/oracles.h"
#include "support/support.h"

namespace stegpool {
namespace {

double worst_difference(const CoefficientPlane& plane, Decompression kind,
                        const Matrix<double>& expected) {
  const Matrix<float> samples =
      decompress(plane, {0, 0, plane.block_rows(), plane.block_cols()}, 2, kind);
  double worst = 0;
  for (int y = 0; y < static_cast<int>(samples.rows()); ++y) {
    for (int x = 0; x < static_cast<int>(samples.cols()); ++x) {
      worst = std::max(worst,
                       std::abs(samples(y, x) + 128 - test::mirrored_at(expected, y - 16, x - 16)));
    }
  }
  return worst;
}

TEST(Decompress, MatchesLibjpegAndTheDefinitionWithMirroredBorders) {
  for (const auto& size : {std::pair{1, 1}, {9, 5}, {40, 24}, {173, 131}}) {
    const CoefficientPlane plane = test::synthetic_plane(size.first, size.second, Seed{3});
    const Matrix<double> rounded = test::libjpeg_samples(plane);
    const Matrix<double> exact = test::exact_samples(plane);
    test::on_every_target([&] {
      EXPECT_EQ(worst_difference(plane, Decompression::kLibjpeg, rounded), 0);
      EXPECT_LT(worst_difference(plane, Decompression::kExact, exact), 2e-4);
    });
  }
}

TEST(CoverSize, CountsWholeBlocksAlone) {
  CoefficientPlane plane{.width = 17, .height = 15, .coefficients = Buffer<std::int16_t>(384, 1)};
  plane.coefficients[5] = plane.coefficients[64] = 0;
  test::on_every_target([&] {
    EXPECT_EQ(cover_size(plane).elements, 128);
    EXPECT_EQ(cover_size(plane).nonzero_ac, 125);
  });
}

}  // namespace
}  // namespace stegpool
