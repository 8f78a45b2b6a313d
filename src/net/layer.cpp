#include "stegpool/net/layer.h"

#include <array>
#include <nlohmann/json.hpp>

#include "stegpool/core/json.h"
#include "stegpool/core/names.h"

namespace stegpool::net {
namespace {

template <class T>
struct Named {
  std::string_view name;
  T value;
};

// Both tables are in the order of their enumerations.
constexpr std::array<Named<Activation>, 5> kActivations{{{"linear", Activation::kLinear},
                                                         {"relu", Activation::kRelu},
                                                         {"sigmoid", Activation::kSigmoid},
                                                         {"tanh", Activation::kTanh},
                                                         {"softsign", Activation::kSoftsign}}};
constexpr std::array<Named<Layer::Kind>, 5> kKinds{{{"dense", Layer::Kind::kDense},
                                                    {"convolution", Layer::Kind::kConvolution},
                                                    {"high-pass", Layer::Kind::kHighPass},
                                                    {"norm", Layer::Kind::kNorm},
                                                    {"mean", Layer::Kind::kMean}}};

}  // namespace

Activation activation_named(std::string_view name) {
  return find_named(kActivations, "activation", name).value;
}

std::string_view name_of(Activation activation) {
  return kActivations.at(static_cast<std::size_t>(activation)).name;
}

std::string describe(std::span<const Layer> layers) {
  Json list = Json::array();
  for (const Layer& layer : layers) {
    list.push_back({{"kind", kKinds.at(static_cast<std::size_t>(layer.kind)).name},
                    {"width", layer.width},
                    {"kernel", layer.kernel},
                    {"stride", layer.stride},
                    {"dilation", layer.dilation},
                    {"activation", name_of(layer.activation)},
                    {"padded", layer.padded}});
  }
  return json_text({{"layers", list}});
}

std::vector<Layer> parse_layers(std::string_view description) {
  const Json parsed = parse_json_object(description, "the list of layers");
  std::vector<Layer> layers;
  try {
    for (const Json& entry : parsed.at("layers")) {
      layers.push_back(
          {find_named(kKinds, "layer", entry.at("kind").get<std::string>()).value,
           entry.at("width"), entry.at("kernel"), entry.at("stride"), entry.at("dilation"),
           activation_named(entry.at("activation").get<std::string>()), entry.at("padded")});
    }
  } catch (const std::exception& error) {
    throw Error("the list of layers is damaged: {}", error.what());
  }
  return layers;
}

}  // namespace stegpool::net
