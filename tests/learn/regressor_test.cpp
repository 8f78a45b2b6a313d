#include "stegpool/learn/regressor.h"

#include <cmath>

#include "stegpool/core/parallel.h"
#include "stegpool/learn/ridge.h"
#include "support/support.h"

namespace stegpool {
namespace {

/// Correlated features with an offset. The target is `shape` of their common factor, plus noise.
TrainingSet noisy_problem(std::size_t rows, std::size_t cols, Seed seed, double (*shape)(double)) {
  Random random(seed);
  TrainingSet data{Matrix<std::int16_t>(rows, cols), std::vector<float>(rows), rows * 3 / 4};
  for (std::size_t r = 0; r < rows; ++r) {
    const double common = 4 * random.uniform() - 2;
    for (std::int16_t& value : data.rows.row(r)) {
      value = static_cast<std::int16_t>(kStepsPerDeviation * (common + random.uniform()));
    }
    data.targets[r] = static_cast<float>(shape(common) + 0.05 * random.normal());
  }
  return data;
}

double straight(double x) { return 3 + x; }
double bent(double x) { return std::exp(x); }

double root_mean_square_error(const Regressor& model, const TrainingSet& data) {
  double sum = 0;
  for (std::size_t r = data.fitted; r < data.rows.rows(); ++r) {
    sum += std::pow(model.predict(data.rows.row(r)) - data.targets[r], 2);
  }
  return std::sqrt(sum / static_cast<double>(data.held_out()));
}

Bytes stored(const Regressor& model) {
  TensorFile file;
  model.save(file, "m.");
  return file.serialise();
}

/// The oracle is the optimum's own condition: the objective's gradient vanishes.
void expect_ridge_optimum(const TrainingSet& data, double penalty) {
  const auto model = fit_ridge(data, std::vector{penalty});
  const auto weights = TensorFile::parse(stored(*model)).get<float>("m.weights");
  std::vector<double> gradient(weights.size(), 0);
  double mean_residual = 0;
  for (std::size_t r = 0; r < data.fitted; ++r) {
    const double residual =
        (model->predict(data.rows.row(r)) - data.targets[r]) / static_cast<double>(data.fitted);
    mean_residual += residual;
    for (std::size_t c = 0; c < weights.size(); ++c) {
      gradient[c] += residual * data.rows(r, c) / kStepsPerDeviation;
    }
  }
  EXPECT_NEAR(mean_residual, 0, 1e-5);
  for (std::size_t c = 0; c < weights.size(); ++c) {
    EXPECT_NEAR(gradient[c] + penalty * weights[c], 0, 1e-5);
  }
}

TEST(Ridge, FindsTheOptimumOfTallAndWideProblemsOnEveryTarget) {
  const TrainingSet tall = noisy_problem(403, 32, Seed{1}, straight);
  const TrainingSet wide = noisy_problem(22, 160, Seed{2}, straight);
  test::on_every_target([&] {
    for (const double penalty : {1e-3, 0.1, 10.0}) {
      expect_ridge_optimum(tall, penalty);
      expect_ridge_optimum(wide, penalty);
    }
  });
}

TEST(Ridge, CountsARowOfWeightTwoAsTwoRows) {
  TrainingSet weighted = noisy_problem(60, 32, Seed{7}, straight);
  TrainingSet repeated = weighted;
  weighted.weights.assign(60, 1);
  for (std::size_t row = 0; row < 10; ++row) {
    weighted.weights[row] = 2;
    weighted.weights[row + 10] = 0;
    std::ranges::copy(repeated.rows.row(row), repeated.rows.row(row + 10).begin());
    repeated.targets[row + 10] = repeated.targets[row];
  }
  const auto found = fit_ridge(weighted, std::vector{0.1});
  const auto expected = fit_ridge(repeated, std::vector{0.1});
  for (std::size_t row = 50; row < 60; ++row) {
    EXPECT_NEAR(found->predict(weighted.rows.row(row)), expected->predict(weighted.rows.row(row)),
                1e-3);
  }
}

TEST(Ridge, ChoosesThePenaltyThatIsBestOnHeldOutRows) {
  const TrainingSet data = noisy_problem(80, 48, Seed{3}, straight);
  const std::vector penalties{1e-4, 0.1, 100.0};
  const double chosen = root_mean_square_error(*fit_ridge(data, penalties), data);
  EXPECT_NEAR(chosen, root_mean_square_error(*fit_ridge(data, std::vector{0.1}), data), 1e-4);
  EXPECT_LT(chosen, root_mean_square_error(*fit_ridge(data, std::vector{1e-4}), data));
}

TEST(Boosting, FollowsABendThatRidgeCannot) {
  const TrainingSet data = noisy_problem(600, 48, Seed{4}, bent);
  const double boosted = root_mean_square_error(*learner("boosting").fit(data, Seed{1}), data);
  EXPECT_LT(boosted, root_mean_square_error(*fit_ridge(data), data) / 3);
}

TEST(Learners, PredictAConstantTarget) {
  TrainingSet data = noisy_problem(40, 16, Seed{5}, straight);
  std::ranges::fill(data.targets, 0.25F);
  for (const Learner& kind : learners()) {
    EXPECT_NEAR(kind.fit(data, Seed{1})->predict(data.rows.row(39)), 0.25, 1e-6) << kind.name;
  }
}

TEST(Learners, GiveTheSameModelAtAnyThreadCountAndAfterLoading) {
  const TrainingSet data = noisy_problem(3000, 16, Seed{6}, straight);
  for (const Learner& kind : learners()) {
    std::unique_ptr<Regressor> one, three;
    with_threads(1, [&] { one = kind.fit(data, Seed{1}); });
    with_threads(3, [&] { three = kind.fit(data, Seed{1}); });
    EXPECT_EQ(stored(*one), stored(*three)) << kind.name;
    const auto loaded = kind.load(TensorFile::parse(stored(*one)), "m.", 16);
    EXPECT_EQ(loaded->predict(data.rows.row(7)), one->predict(data.rows.row(7))) << kind.name;
  }
}

TEST(Learners, RefuseAModelForOtherRowsOrWithBrokenNumbers) {
  const TrainingSet data = noisy_problem(60, 32, Seed{7}, straight);
  for (const Learner& kind : learners()) {
    TensorFile file = TensorFile::parse(stored(*kind.fit(data, Seed{1})));
    EXPECT_ERROR(kind.load(file, "m.", 16), "damaged");
    std::vector<float> weights = file.get<float>("m.weights");
    weights[3] = NAN;
    file.put("m.weights", weights);
    EXPECT_ERROR(kind.load(file, "m.", 32), "'m.weights' is damaged");
  }
}

}  // namespace
}  // namespace stegpool
