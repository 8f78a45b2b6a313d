#include "stegpool/message/method.h"

namespace stegpool {

HidingMethod jpeg_method(const CostMethod& method) {
  return {std::string(method.name), ImageKind::kJpeg,
          [method](const Carrier& cover) { return method.costs(cover.luminance()); }};
}

HidingMethod pixel_method(std::string name, std::function<Costs(const Pixels&)> costs) {
  return {std::move(name), ImageKind::kPixels,
          [costs = std::move(costs)](const Carrier& cover) { return costs(cover.pixels()); }};
}

HidingMethod matrix_method(std::string name, std::size_t lowest_k, std::size_t highest_k) {
  HidingMethod method = pixel_method(std::move(name), [](const Pixels& image) {
    return Costs(Buffer<float>(image.samples.size(), 1));
  });
  method.lowest_k = lowest_k;
  method.highest_k = highest_k;
  return method;
}

}  // namespace stegpool
