#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "stegpool/net/network.h"
#include "stegpool/net/operation.h"
#include "stegpool/net/tensor.h"

namespace stegpool::net {

enum class Gradients { kParameters, kInput, kBoth };

/// Runs batches through a network on one thread, and keeps the memory between them. For more
/// threads, cut each batch into a fixed number of shards and give each shard a Pass.
class Pass {
 public:
  /// The network must outlive the pass and stay where it is. Its parameters may change.
  explicit Pass(const Network& network, Precision precision = Precision::kFloat32);

  /// The tensor to fill before `forward`.
  Tensor& input(std::size_t batch, std::size_t height = 1, std::size_t width = 1);
  const Tensor& forward(Statistics statistics = Statistics::kRunning);

  /// The loss's gradient by the last output, to fill before each `backward`.
  Tensor& output_gradient();
  void backward(Gradients wanted = Gradients::kParameters);
  /// In the layout of the network's parameters.
  std::span<const float> gradient() const { return gradient_; }
  const Tensor& input_gradient() const { return gradients_[0]; }

 private:
  const Network* network_;
  std::vector<std::unique_ptr<Operation>> operations_;
  std::vector<Tensor> values_;       ///< the input, then each layer's output
  std::array<Tensor, 2> gradients_;  ///< by values_[i] in slot i % 2
  Buffer<float> gradient_;
};

}  // namespace stegpool::net
