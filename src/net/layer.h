#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stegpool::net {

enum class Activation { kLinear, kRelu, kSigmoid, kTanh, kSoftsign };

Activation activation_named(std::string_view name);
std::string_view name_of(Activation activation);

/// One step of a network, followed by its activation.
struct Layer {
  enum class Kind {
    kDense,        ///< mixes the channels of each position
    kConvolution,  ///< of square kernels
    kHighPass,     ///< a convolution with zero-mean kernels, always in float32
    kNorm,         ///< batch normalisation
    kMean,         ///< each channel's mean over an image
  };
  Kind kind = Kind::kDense;
  std::size_t width = 0;  ///< output channels; 0 for the kinds that keep their input's
  std::size_t kernel = 1;
  std::size_t stride = 1;
  std::size_t dilation = 1;
  Activation activation = Activation::kLinear;
  bool padded = false;  ///< with zeros, so that the output is the input's size over the stride

  bool operator==(const Layer&) const = default;
};

inline Layer dense(std::size_t width, Activation activation = Activation::kLinear) {
  return {.kind = Layer::Kind::kDense, .width = width, .activation = activation};
}
inline Layer convolution(std::size_t width, std::size_t kernel, std::size_t stride = 1,
                         std::size_t dilation = 1, Activation activation = Activation::kLinear) {
  return {Layer::Kind::kConvolution, width, kernel, stride, dilation, activation, true};
}
inline Layer unpadded(Layer layer) {
  layer.padded = false;
  return layer;
}
/// The first layer for pixels: unpadded, blind to brightness, and started as the finest DCT
/// patterns.
inline Layer high_pass(std::size_t width, std::size_t kernel, Activation activation) {
  return {
      .kind = Layer::Kind::kHighPass, .width = width, .kernel = kernel, .activation = activation};
}
inline Layer norm(Activation activation) {
  return {.kind = Layer::Kind::kNorm, .activation = activation};
}
inline Layer mean() { return {.kind = Layer::Kind::kMean}; }

/// The JSON that files hold.
std::string describe(std::span<const Layer> layers);
std::vector<Layer> parse_layers(std::string_view description);

}  // namespace stegpool::net
