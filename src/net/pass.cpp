#include "stegpool/net/pass.h"

#include "stegpool/net/elementwise_kernel.h"

namespace stegpool::net {
namespace {

std::unique_ptr<Operation> make_operation(const Layer& layer, Precision precision) {
  switch (layer.kind) {
    case Layer::Kind::kDense:
      return make_dense(layer);
    case Layer::Kind::kNorm:
      return make_norm();
    case Layer::Kind::kMean:
      return make_mean();
    default:
      return make_convolution(layer, precision);
  }
}

}  // namespace

Pass::Pass(const Network& network, Precision precision)
    : network_(&network), values_(network.layers().size() + 1) {
  for (const Layer& layer : network.layers()) {
    operations_.push_back(make_operation(layer, precision));
  }
}

Tensor& Pass::input(std::size_t batch, std::size_t height, std::size_t width) {
  values_.front().reshape({batch, height, width, network_->inputs()});
  return values_.front();
}

const Tensor& Pass::forward(Statistics statistics) {
  for (std::size_t i = 0; i < operations_.size(); ++i) {
    operations_[i]->forward(network_->parameters().data() + network_->offset_of(i), values_[i],
                            statistics, values_[i + 1]);
    activate(network_->layers()[i].activation, values_[i + 1].values());
  }
  return values_.back();
}

Tensor& Pass::output_gradient() {
  Tensor& gradient = gradients_[operations_.size() % 2];
  gradient.reshape(values_.back().shape());
  return gradient;
}

void Pass::backward(Gradients wanted) {
  gradient_.resize(network_->parameters().size());
  for (std::size_t i = operations_.size(); i-- > 0;) {
    Tensor& by_output = gradients_[(i + 1) % 2];
    Tensor* by_input = i > 0 || wanted != Gradients::kParameters ? &gradients_[i % 2] : nullptr;
    if (by_input != nullptr) by_input->reshape(values_[i].shape());
    apply_slope(network_->layers()[i].activation, values_[i + 1].values(), by_output.values());
    const std::size_t offset = network_->offset_of(i);
    operations_[i]->backward(network_->parameters().data() + offset, values_[i], by_output,
                             wanted == Gradients::kInput ? nullptr : gradient_.data() + offset,
                             by_input);
  }
}

}  // namespace stegpool::net
