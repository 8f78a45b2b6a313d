#include "stegpool/workflow/policy/pixel_detector.h"

#include <algorithm>
#include <cmath>

#include "stegpool/core/parallel.h"
#include "stegpool/net/loss.h"

namespace stegpool {

net::Network new_pixel_detector(Seed seed) {
  using net::Activation;
  std::vector layers{net::high_pass(16, 4, Activation::kSoftsign)};
  for (const net::Layer& layer : {net::convolution(16, 3), net::convolution(32, 3, 2),
                                  net::convolution(32, 3, 2), net::convolution(64, 3, 2)}) {
    layers.insert(layers.end(), {layer, net::norm(Activation::kRelu)});
  }
  layers.insert(layers.end(), {net::mean(), net::dense(1)});
  return {1, std::move(layers), seed};
}

std::vector<net::Pass> shard_passes(const net::Network& network) {
  std::vector<net::Pass> passes;
  passes.reserve(kDetectorShards);
  while (passes.size() < kDetectorShards) passes.emplace_back(network, net::Precision::kFast);
  return passes;
}

PairsOutcome learn_from_pairs(net::Pass& pass, net::Statistics statistics, net::Gradients wanted) {
  const net::Tensor& scores = pass.forward(statistics);
  std::vector<float> labels(scores.shape().batch);
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = i % 2 == 0 ? -1 : 1;
  net::Tensor& gradient = pass.output_gradient();
  net::logistic_loss(scores, labels, gradient);
  PairsOutcome outcome;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    float& pull = gradient.data()[i];
    pull = -labels[i] * std::max(std::abs(pull), 1e-8F);
    outcome.pulls.push_back(pull);
    if (scores.data()[i] * labels[i] <= 0) outcome.error += 1 / static_cast<double>(labels.size());
  }
  pass.backward(wanted);
  return outcome;
}

std::vector<float> pixel_detector_scores(const net::Network& detector,
                                         std::span<const GreyImage> images) {
  std::vector<float> scores(images.size());
  parallel_pieces(images.size(), 32, [&](std::size_t begin, std::size_t end) {
    net::Pass pass(detector, net::Precision::kFast);
    for (std::size_t i = begin; i < end; ++i) {
      std::ranges::transform(images[i].values(),
                             pass.input(1, images[i].rows(), images[i].cols()).data(),
                             [](float sample) { return kDetectorGain * sample; });
      scores[i] = pass.forward().data()[0];
    }
  });
  return scores;
}

}  // namespace stegpool
