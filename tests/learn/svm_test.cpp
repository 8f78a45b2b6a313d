#include "stegpool/learn/svm.h"

#include <linear.h>

#include "support/support.h"

namespace stegpool {
namespace {

constexpr std::size_t kSvmWidth = 6;

std::vector<float> cloud(std::size_t rows, double centre, Random& random) {
  std::vector<float> values(rows * kSvmWidth);
  for (float& value : values) value = static_cast<float>(centre + random.normal());
  return values;
}

/// liblinear penalises the bias, but hardly at all when its constant feature is this large.
LinearClassifier from_liblinear(const std::vector<float>& negatives,
                                const std::vector<float>& positives, double cost) {
  constexpr double kConstant = 300;
  std::vector<std::vector<feature_node>> rows;
  std::vector<double> labels;
  for (const auto* values : {&positives, &negatives}) {
    for (std::size_t first = 0; first < values->size(); first += kSvmWidth) {
      auto& row = rows.emplace_back();
      for (int c = 0; c < static_cast<int>(kSvmWidth); ++c)
        row.push_back({c + 1, (*values)[first + c]});
      row.insert(row.end(), {{kSvmWidth + 1, kConstant}, {-1, 0}});
      labels.push_back(values == &positives ? 1 : -1);
    }
  }
  std::vector<feature_node*> starts;
  starts.reserve(rows.size());
  for (auto& row : rows) starts.push_back(row.data());
  const problem task{static_cast<int>(rows.size()), kSvmWidth + 1, labels.data(), starts.data(),
                     kConstant};
  const parameter settings{.solver_type = L2R_L2LOSS_SVC, .eps = 1e-10, .C = cost};
  set_print_string_function([](const char* /*text*/) {});
  model* fitted = train(&task, &settings);
  LinearClassifier classifier{{fitted->w, fitted->w + kSvmWidth}, fitted->w[kSvmWidth] * kConstant};
  free_and_destroy_model(&fitted);
  return classifier;
}

TEST(Svm, MatchesLiblinearOnOverlappingAndSeparableClasses) {
  const std::vector costs{0.01, 1.0, 100.0};
  Random random(Seed{1});
  for (const double distance : {0.0, 0.3, 1.0, 2.0, 6.0}) {
    const std::vector<float> negatives = cloud(150, 1, random);
    const std::vector<float> positives = cloud(100, 1 + distance, random);
    const auto ours = fit_svms(negatives, positives, kSvmWidth, costs);
    for (std::size_t i = 0; i < costs.size(); ++i) {
      const LinearClassifier theirs = from_liblinear(negatives, positives, costs[i]);
      EXPECT_THAT(ours[i].weights, testing::Pointwise(testing::DoubleNear(2e-3), theirs.weights));
      EXPECT_NEAR(ours[i].bias, theirs.bias, 1e-2);
    }
  }
}

TEST(Svm, IdenticalClassesGiveNoPreference) {
  const std::vector<float> rows(10 * kSvmWidth, 0.5F);
  const auto fitted = fit_svms(rows, rows, kSvmWidth, std::vector{1.0});
  EXPECT_NEAR(fitted[0].decision(std::span(rows).first(kSvmWidth)), 0, 1e-9);
}

}  // namespace
}  // namespace stegpool
