#pragma once

#include <span>
#include <string>

#include "stegpool/net/pass.h"

namespace stegpool::net {

/// One step of plain gradient descent, for a network without normalisation.
void descend(Network& network, const Pass& pass, double rate);

/// Adam with decoupled weight decay (Loshchilov and Hutter). It also keeps the running statistics.
class Adam {
 public:
  explicit Adam(const Network& network, double weight_decay = 0);

  /// Follows the mean of the shards' gradients, which are added in order.
  void step(Network& network, std::span<const Pass> shards, double rate);
  std::size_t steps() const { return steps_; }

  /// For checkpoints: training goes on from them exactly as it would have.
  void save(TensorFile& file, const std::string& name) const;
  void restore(const TensorFile& file, const std::string& name);

 private:
  double weight_decay_;
  std::size_t steps_ = 0;
  Buffer<float> first_, second_, gradient_;
};

/// A share of the peak rate: a short linear rise, then half a cosine down to 0 at `progress` 1.
double warm_cosine(double progress);

}  // namespace stegpool::net
