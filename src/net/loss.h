#pragma once

#include <span>

#include "stegpool/net/tensor.h"

namespace stegpool::net {

/// Returns the batch's mean loss, and writes its gradient by the outputs.
using Loss = double (*)(const Tensor& outputs, std::span<const float> targets, Tensor& gradient);

/// Half the squared difference.
double squared_error(const Tensor& outputs, std::span<const float> targets, Tensor& gradient);
/// For targets of +-1: the same, but an output beyond its target costs nothing.
double squared_hinge(const Tensor& outputs, std::span<const float> targets, Tensor& gradient);
/// For targets of +-1: the cross-entropy of outputs that are log-odds.
double logistic_loss(const Tensor& outputs, std::span<const float> targets, Tensor& gradient);

}  // namespace stegpool::net
