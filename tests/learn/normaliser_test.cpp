#include "stegpool/learn/normaliser.h"

#include <cmath>
#include <numeric>

#include "support/support.h"

namespace stegpool {
namespace {

constexpr std::size_t kSampleRows = 400;
constexpr std::size_t kSampleCols = 14;

/// Skewed positive values, with columns 0 and 5 constant.
Matrix<float> skewed_sample() {
  Random random(Seed{1});
  Matrix<float> sample(kSampleRows, kSampleCols);
  for (float& value : sample.values()) value = static_cast<float>(std::exp(random.normal()));
  for (std::size_t r = 0; r < kSampleRows; ++r) sample(r, 0) = sample(r, 5) = 0.25F;
  return sample;
}

Normaliser fit_on_all(const Matrix<float>& sample, std::string_view name) {
  std::vector<std::size_t> covers(sample.rows());
  std::iota(covers.begin(), covers.end(), 0);
  return Normaliser::fit(sample, covers, normalisation(name), Seed{2});
}

Matrix<std::int16_t> normalised(const Normaliser& normaliser, const Matrix<float>& sample) {
  Matrix<std::int16_t> rows(sample.rows(), normaliser.width(), 99);
  for (std::size_t r = 0; r < sample.rows(); ++r) normaliser.apply(sample.row(r), rows.row(r));
  return rows;
}

double moment(const Matrix<std::int16_t>& rows, std::size_t col, int order) {
  double sum = 0;
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    sum += std::pow(rows(r, col) / kStepsPerDeviation, order);
  }
  return sum / static_cast<double>(rows.rows());
}

TEST(Normaliser, DropsConstantFeaturesStandardisesTheRestAndLoadsAgain) {
  const Matrix<float> sample = skewed_sample();
  for (const Normalisation& kind : normalisations()) {
    const Normaliser normaliser = fit_on_all(sample, kind.name);
    ASSERT_EQ(normaliser.kept(), kSampleCols - 2);
    const Matrix<std::int16_t> rows = normalised(normaliser, sample);
    for (std::size_t c = 0; c < rows.cols(); ++c) {
      EXPECT_NEAR(moment(rows, c, 1), 0, 1e-3);
      EXPECT_NEAR(moment(rows, c, 2), c < normaliser.kept() ? 1 : 0, 1e-3);
    }
    TensorFile file;
    normaliser.save(file, "n.");
    EXPECT_TRUE(normalised(Normaliser::load(file, "n.", kSampleCols), sample) == rows);
    EXPECT_ERROR(Normaliser::load(file, "n.", kSampleCols - 1), "'n.kept' is damaged");
  }
}

TEST(Normaliser, SquareRootsAreTakenBeforeStandardising) {
  const Matrix<float> sample = skewed_sample();
  Matrix<float> roots = sample;
  for (float& value : roots.values()) value = std::sqrt(value);
  EXPECT_TRUE(normalised(fit_on_all(sample, "sqrt"), sample) ==
              normalised(fit_on_all(roots, "standard"), roots));
}

TEST(Normaliser, UniformGivesAFlatDistributionAndIgnoresScale) {
  const Matrix<float> sample = skewed_sample();
  const Normaliser normaliser = fit_on_all(sample, "uniform");
  const Matrix<std::int16_t> rows = normalised(normaliser, sample);
  for (std::size_t c = 0; c < normaliser.kept(); ++c) EXPECT_NEAR(moment(rows, c, 4), 1.8, 0.2);
  Matrix<float> doubled = sample;
  for (float& value : doubled.values()) value *= 2;
  EXPECT_TRUE(normalised(normaliser, doubled) == rows);
}

TEST(Normaliser, ClipsOutliersAndRefusesConstantData) {
  const Normaliser normaliser = fit_on_all(skewed_sample(), "standard");
  EXPECT_EQ(normalised(normaliser, Matrix<float>(1, kSampleCols, 1e30F))(0, 0), 32767);
  EXPECT_ERROR(fit_on_all(Matrix<float>(5, 3, 1), "standard"), "the same features");
}

}  // namespace
}  // namespace stegpool
