#pragma once

#include <memory>

#include "stegpool/net/layer.h"
#include "stegpool/net/tensor.h"

namespace stegpool::net {

/// Whether normalisation uses the batch's own statistics, or the running ones. Both can be trained.
enum class Statistics { kBatch, kRunning };

/// kFast runs convolutions in bfloat16 where the processor has it. All else is always float32.
enum class Precision { kFloat32, kFast };

/// What a layer computes before its activation, with the memory that it needs between the forward
/// and the backward pass. `parameters` and `gradient` point at the layer's own arrays.
class Operation {
 public:
  virtual ~Operation() = default;
  virtual void forward(const float* parameters, const Tensor& in, Statistics statistics,
                       Tensor& out) = 0;
  /// Overwrites `gradient` and `in_gradient`, which has the input's shape. Either may be null.
  virtual void backward(const float* parameters, const Tensor& in, const Tensor& out_gradient,
                        float* gradient, Tensor* in_gradient) = 0;
};

std::unique_ptr<Operation> make_dense(const Layer& layer);
std::unique_ptr<Operation> make_convolution(const Layer& layer, Precision precision);
std::unique_ptr<Operation> make_norm();
std::unique_ptr<Operation> make_mean();

}  // namespace stegpool::net
