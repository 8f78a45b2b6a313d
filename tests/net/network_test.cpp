#include "stegpool/net/network.h"

#include <cmath>
#include <numeric>

#include "stegpool/core/parallel.h"
#include "stegpool/net/loss.h"
#include "stegpool/net/optimiser.h"
#include "support/support.h"

namespace stegpool::net {
namespace {

using testing::FloatNear;
using testing::Pointwise;

std::vector<float> normals(std::size_t count, std::uint64_t seed) {
  Random random(Seed{seed});
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random.normal());
  return values;
}

void fill_normal(Tensor& tensor, std::uint64_t seed) {
  std::ranges::copy(normals(tensor.shape().size(), seed), tensor.data());
}

std::vector<float> copy_of(std::span<const float> values) { return {values.begin(), values.end()}; }

Network image_network(Activation activation) {
  return {1,
          {high_pass(5, 3, Activation::kSoftsign), convolution(19, 3, 2), norm(activation),
           convolution(4, 3, 1, 2, activation), mean(), dense(2)},
          Seed{1}};
}

/// Compares the gradient of a random weighted sum of the outputs with central differences.
void check_gradients(Network network, const Shape& shape, Statistics statistics) {
  Pass pass(network);
  Tensor& input = pass.input(shape.batch, shape.height, shape.width);
  fill_normal(input, 2);
  const std::vector<float> mix = normals(pass.forward(statistics).shape().size(), 3);
  std::ranges::copy(mix, pass.output_gradient().data());
  pass.backward(Gradients::kBoth);
  const auto check = [&](std::span<float> values, std::span<const float> gradient) {
    for (std::size_t i = 0; i < values.size(); i += 1 + values.size() / 12) {
      constexpr float kStep = 1.0F / 512;
      const auto objective = [&](float value) {
        std::swap(values[i], value);
        const float* out = pass.forward(statistics).data();
        values[i] = value;
        return std::inner_product(mix.begin(), mix.end(), out, 0.0);
      };
      const double slope =
          (objective(values[i] + kStep) - objective(values[i] - kStep)) / kStep / 2;
      EXPECT_NEAR(gradient[i], slope, 1e-3 + 5e-3 * std::abs(slope)) << "at " << i;
    }
  };
  for (const ParameterArray& array : network.arrays()) {
    SCOPED_TRACE(array.layer);
    if (array.is_statistic()) continue;
    check(network.parameters().subspan(array.offset, array.size),
          pass.gradient().subspan(array.offset, array.size));
  }
  check(input.values(), pass.input_gradient().values());
}

TEST(Gradients, OfDenseLayersMatchDifferencesForEveryActivation) {
  test::on_every_target([] {
    for (const char* name : {"linear", "relu", "sigmoid", "tanh", "softsign"}) {
      SCOPED_TRACE(name);
      const Activation activation = activation_named(name);
      for (const std::size_t batch : {1, 3}) {
        check_gradients({5, {dense(23, activation), dense(3, activation)}, Seed{4}}, {batch},
                        Statistics::kRunning);
      }
    }
  });
}

TEST(Gradients, OfConvolutionsAndNormalisationMatchDifferences) {
  test::on_every_target([] {
    for (const Statistics statistics : {Statistics::kBatch, Statistics::kRunning}) {
      check_gradients(image_network(Activation::kTanh), {2, 11, 12}, statistics);
    }
  });
}

TEST(Gradients, OfLossesMatchDifferences) {
  const std::vector<float> targets{1, -1, -1, 1, 1, -1};
  for (const Loss loss : {squared_error, squared_hinge, logistic_loss}) {
    Tensor outputs;
    Tensor gradient;
    for (Tensor* tensor : {&outputs, &gradient}) tensor->reshape({3, 1, 1, 2});
    std::ranges::copy(std::array{2.0F, 0.5F, -0.25F, -3.0F, 0.0F, -1.5F}, outputs.data());
    for (std::size_t i = 0; i < targets.size(); ++i) {
      outputs.data()[i] += 0.01F;
      const double above = loss(outputs, targets, gradient);
      outputs.data()[i] -= 0.02F;
      const double below = loss(outputs, targets, gradient);
      outputs.data()[i] += 0.01F;
      loss(outputs, targets, gradient);
      EXPECT_NEAR(gradient.data()[i], (above - below) / 0.02, 1e-3);
    }
  }
}

TEST(Activations, MatchTheirFormulasOnEveryTarget) {
  const std::map<std::string, double (*)(double)> formulas{
      {"relu", [](double x) { return std::max(x, 0.0); }},
      {"sigmoid", [](double x) { return 1 / (1 + std::exp(-x)); }},
      {"tanh", [](double x) { return std::tanh(x); }},
      {"softsign", [](double x) { return x / (1 + std::abs(x)); }}};
  test::on_every_target([&] {
    for (const auto& [name, formula] : formulas) {
      Network network(1, {dense(1, activation_named(name))}, Seed{});
      network.parameters()[0] = 1;
      Pass pass(network);
      std::vector<float> inputs = normals(21, 5);
      inputs.insert(inputs.end(), {-1000, 1000});
      std::ranges::copy(inputs, pass.input(inputs.size()).data());
      const float* out = pass.forward().data();
      for (std::size_t i = 0; i < inputs.size(); ++i) EXPECT_NEAR(out[i], formula(inputs[i]), 1e-6);
    }
  });
}

TEST(Convolution, MatchesItsDefinition) {
  Network network(2, {convolution(3, 3, 2, 2)}, Seed{6});
  std::ranges::copy(normals(network.parameters().size(), 7), network.parameters().begin());
  const float* weights = network.parameters().data();
  Pass pass(network);
  Tensor& in = pass.input(1, 7, 10);
  fill_normal(in, 8);
  const Tensor& out = pass.forward();
  ASSERT_EQ(out.shape(), (Shape{1, 4, 5, 3}));
  for (int at = 0; at < 4 * 5 * 3; ++at) {
    double sum = weights[3 * 3 * 2 * 3 + at % 3];
    for (int tap = 0; tap < 3 * 3 * 2; ++tap) {
      const int y = 2 * (at / 15) + 2 * (tap / 6 - 1);
      const int x = 2 * (at / 3 % 5) + 2 * (tap / 2 % 3 - 1);
      if (y < 0 || y >= 7 || x < 0 || x >= 10) continue;
      sum += weights[tap * 3 + at % 3] * in.data()[(y * 10 + x) * 2 + tap % 2];
    }
    EXPECT_NEAR(out.data()[at], sum, 1e-4);
  }
}

TEST(Convolution, HighPassIgnoresBrightness) {
  const Network network(1, {high_pass(12, 3, Activation::kLinear)}, Seed{9});
  Pass pass(network, Precision::kFast);
  Tensor& in = pass.input(1, 6, 6);
  fill_normal(in, 10);
  const std::vector<float> dark = copy_of(pass.forward().values());
  for (float& value : in.values()) value += 200;
  EXPECT_THAT(copy_of(pass.forward().values()), Pointwise(FloatNear(1e-3F), dark));
}

TEST(Convolution, FastPrecisionStaysCloseToFloat32) {
  const Network network = image_network(Activation::kTanh);
  const auto gradient = [&](Precision precision) {
    Pass pass(network, precision);
    fill_normal(pass.input(2, 16, 16), 11);
    pass.forward(Statistics::kBatch);
    fill_normal(pass.output_gradient(), 12);
    pass.backward();
    return copy_of(pass.gradient());
  };
  EXPECT_THAT(gradient(Precision::kFast),
              Pointwise(FloatNear(0.01F), gradient(Precision::kFloat32)));
}

/// Teaches the network to tell loud noise from quiet noise, in three shards. Returns the last loss.
double train_on_noise(Network& network, Adam& adam, std::size_t until) {
  std::vector<Pass> shards;
  shards.reserve(3);
  for (int i = 0; i < 3; ++i) shards.emplace_back(network, Precision::kFast);
  std::array<double, 3> losses{};
  while (adam.steps() < until) {
    parallel_for(shards.size(), [&](std::size_t i) {
      Tensor& in = shards[i].input(2, 10, 10);
      fill_normal(in, 3 * adam.steps() + i);
      for (float& value : in.item(1)) value *= 4;
      const Tensor& out = shards[i].forward(Statistics::kBatch);
      losses.at(i) =
          logistic_loss(out, std::array{-1.0F, 1.0F, 1.0F, -1.0F}, shards[i].output_gradient());
      shards[i].backward();
    });
    adam.step(network, shards, 0.02);
  }
  return losses[0];
}

TEST(Training, IsTheSameAtAnyThreadCountAndAcrossACheckpoint) {
  Network straight = image_network(Activation::kRelu);
  Adam straight_adam(straight, 0.01);
  with_threads(1, [&] { EXPECT_LT(train_on_noise(straight, straight_adam, 60), 0.1); });

  Network first = image_network(Activation::kRelu);
  Adam first_adam(first, 0.01);
  with_threads(3, [&] { train_on_noise(first, first_adam, 30); });
  TensorFile file;
  first.save(file, "n");
  first_adam.save(file, "adam");
  file = TensorFile::parse(file.serialise());
  Network resumed = Network::load(file, "n");
  Adam resumed_adam(resumed, 0.01);
  resumed_adam.restore(file, "adam");
  with_threads(2, [&] { train_on_noise(resumed, resumed_adam, 60); });
  EXPECT_EQ(copy_of(resumed.parameters()), copy_of(straight.parameters()));
}

TEST(Training, RunningStatisticsAreThoseOfTheData) {
  Network network(1, {norm(Activation::kLinear)}, Seed{});
  Pass pass(network);
  std::ranges::copy(std::array{1.0F, 3.0F, 5.0F, 7.0F}, pass.input(4).data());
  const std::vector<float> by_batch = copy_of(pass.forward(Statistics::kBatch).values());
  fill_normal(pass.output_gradient(), 13);
  pass.backward();
  Adam(network).step(network, {&pass, 1}, 0);
  EXPECT_THAT(copy_of(network.parameters()), testing::ElementsAre(1, 0, 4, 5));
  EXPECT_EQ(copy_of(pass.forward().values()), by_batch);
}

TEST(Training, AdamMovesEachWeightByTheRateAtFirst) {
  Network network(1, {dense(1)}, Seed{});
  std::ranges::fill(network.parameters(), 2);
  Pass pass(network);
  pass.input(1).data()[0] = -5;
  pass.forward();
  pass.output_gradient().data()[0] = 3;
  pass.backward();
  Adam(network, 0.5).step(network, {&pass, 1}, 0.1);
  // Only the weight decays, to 2 (1 - 0.1 * 0.5).
  EXPECT_THAT(copy_of(network.parameters()), Pointwise(FloatNear(1e-5F), {1.9F + 0.1F, 1.9F}));
}

TEST(NetworkFile, DamageIsRefused) {
  TensorFile sound;
  Network(2, {dense(3)}, Seed{}).save(sound, "n");
  const auto with_layers = [&](const std::string& text) {
    TensorFile file = sound;
    file.set_text("n.layers", text);
    return Network::load(file, "n");
  };
  EXPECT_ERROR(with_layers(describe(std::array{dense(4)})), "does not fit its layer");
  EXPECT_ERROR(with_layers(describe(std::array{dense(1'000'000)})), "1 to 65536 channels");
  EXPECT_ERROR(with_layers(describe(std::array{convolution(3, 1, 0)})), "must be 1 to 16");
  EXPECT_ERROR(with_layers(R"({"layers": []})"), "1 to 256 layers");
  EXPECT_ERROR(with_layers(R"({"layers": [{"kind": "attention"}]})"), "damaged");
  sound.put("n.0.bias", std::vector{0.0F, std::nanf(""), 0.0F});
  EXPECT_ERROR(Network::load(sound, "n"), "impossible value");
}

}  // namespace
}  // namespace stegpool::net
