#include "stegpool/net/network.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <numeric>

#include "stegpool/core/error.h"
#include "stegpool/core/npy.h"

namespace stegpool::net {
namespace {

using Role = ParameterArray::Role;

constexpr std::size_t kMaxLayers = 256;
constexpr std::size_t kMaxChannels = 65536;
constexpr std::size_t kMaxStep = 16;  // of kernels, strides and dilations

void require_sound(const Layer& layer, std::size_t inputs) {
  const auto within = [](std::size_t value, std::size_t most) { return value - 1 < most; };
  const bool keeps_width = layer.kind == Layer::Kind::kNorm || layer.kind == Layer::Kind::kMean;
  if (!within(inputs, kMaxChannels) || (!keeps_width && !within(layer.width, kMaxChannels))) {
    throw Error("a layer needs 1 to {} channels", kMaxChannels);
  }
  if (!within(layer.kernel, kMaxStep) || !within(layer.stride, kMaxStep) ||
      !within(layer.dilation, kMaxStep)) {
    throw Error("a layer's kernel, stride and dilation must be 1 to {}", kMaxStep);
  }
}

std::string array_name(const std::string& network, const ParameterArray& array) {
  constexpr std::array kRoles{"weights", "bias", "scale", "mean", "variance"};
  return fmt::format("{}.{}.{}", network, array.layer,
                     kRoles.at(static_cast<std::size_t>(array.role)));
}

/// Overwrites the first kernels on input 0 with the orthonormal DCT patterns, finest first.
void start_as_dct(const Layer& layer, std::span<float> weights) {
  const std::size_t side = layer.kernel;
  const auto wave = [n = static_cast<double>(side)](std::size_t frequency, std::size_t at) {
    const auto phase = static_cast<double>(frequency * (2 * at + 1));
    return std::sqrt((frequency == 0 ? 1 : 2) / n) * std::cos(std::numbers::pi * phase / (2 * n));
  };
  std::vector<std::size_t> patterns(side * side - 1);
  std::iota(patterns.begin(), patterns.end(), 1);
  std::stable_sort(patterns.begin(), patterns.end(), [side](std::size_t a, std::size_t b) {
    return a / side + a % side > b / side + b % side;
  });
  const std::size_t tap_size = weights.size() / (side * side);
  for (std::size_t out = 0; out < std::min(layer.width, patterns.size()); ++out) {
    for (std::size_t tap = 0; tap < side * side; ++tap) {
      weights[tap * tap_size + out] = static_cast<float>(wave(patterns[out] / side, tap / side) *
                                                         wave(patterns[out] % side, tap % side));
    }
  }
}

void start_weights(const Layer& layer, std::span<float> weights, Random& random) {
  const double fan_in = static_cast<double>(weights.size()) / static_cast<double>(layer.width);
  const double spread = std::sqrt((layer.activation == Activation::kRelu ? 2 : 1) / fan_in);
  for (float& weight : weights) weight = static_cast<float>(spread * random.normal());
  if (layer.kind == Layer::Kind::kHighPass) start_as_dct(layer, weights);
}

}  // namespace

Network::Network(std::size_t inputs, std::vector<Layer> layers)
    : inputs_(inputs), outputs_(inputs), layers_(std::move(layers)) {
  if (layers_.empty() || layers_.size() > kMaxLayers) {
    throw Error("a network needs 1 to {} layers", kMaxLayers);
  }
  for (const Layer& layer : layers_) {
    require_sound(layer, outputs_);
    layer_offsets_.push_back(laid_out());
    if (layer.kind == Layer::Kind::kNorm) {
      for (const Role role : {Role::kScale, Role::kBias, Role::kMean, Role::kVariance}) {
        add_array(role, {outputs_});
      }
    } else if (layer.kind != Layer::Kind::kMean) {
      std::vector shape{outputs_, layer.width};
      if (layer.kind != Layer::Kind::kDense) shape.insert(shape.begin(), 2, layer.kernel);
      add_array(Role::kWeights, std::move(shape));
      add_array(Role::kBias, {layer.width});
      outputs_ = layer.width;
    }
  }
}

Network::Network(std::size_t inputs, std::vector<Layer> layers, Seed seed)
    : Network(inputs, std::move(layers)) {
  parameters_.assign(laid_out(), 0);
  Random random(seed);
  for (const ParameterArray& array : arrays_) {
    const std::span values = parameters().subspan(array.offset, array.size);
    if (array.role == Role::kWeights) start_weights(layers_[array.layer], values, random);
    if (array.role == Role::kScale || array.role == Role::kVariance) {
      std::fill(values.begin(), values.end(), 1.0F);
    }
  }
}

void Network::add_array(Role role, std::vector<std::size_t> shape) {
  const std::size_t size = element_count(shape);
  arrays_.push_back({layer_offsets_.size() - 1, role, std::move(shape), laid_out(), size});
}

std::size_t Network::laid_out() const {
  return arrays_.empty() ? 0 : arrays_.back().offset + arrays_.back().size;
}

void Network::save(TensorFile& file, const std::string& name) const {
  file.set_text(name + ".inputs", std::to_string(inputs_));
  file.set_text(name + ".layers", describe(layers_));
  for (const ParameterArray& array : arrays_) {
    file.put(array_name(name, array), parameters().subspan(array.offset, array.size), array.shape);
  }
}

Network Network::load(const TensorFile& file, const std::string& name) {
  const std::string& written = file.text(name + ".inputs");
  std::size_t inputs = 0;
  std::from_chars(written.data(), written.data() + written.size(), inputs);
  Network network(inputs, parse_layers(file.text(name + ".layers")));
  for (const ParameterArray& array : network.arrays_) {
    const std::string key = array_name(name, array);
    if (file.shape(key) != array.shape) throw Error("the array '{}' does not fit its layer", key);
    for (const float value : file.get<float>(key)) {
      if (!std::isfinite(value) || (array.role == Role::kVariance && value < 0)) {
        throw Error("the array '{}' holds the impossible value {}", key, value);
      }
      network.parameters_.push_back(value);
    }
  }
  return network;
}

}  // namespace stegpool::net
