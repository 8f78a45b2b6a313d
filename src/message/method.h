#pragma once

#include <functional>
#include <memory>
#include <string>

#include "stegpool/cost/methods.h"
#include "stegpool/embed/matrix_code.h"
#include "stegpool/message/carrier.h"

namespace stegpool {

/// How the body of a frame goes into an image: by the trellis code, or by matrix coding.
struct HidingMethod {
  std::string name;
  ImageKind kind = ImageKind::kJpeg;
  std::function<Costs(const Carrier&)> costs;
  /// Matrix coding takes the largest k in this range that fits. 0 means the trellis code.
  std::size_t lowest_k = 0;
  std::size_t highest_k = 0;
  /// Does the matrix coding in place of the direct algorithm.
  std::shared_ptr<const MatrixCoder> coder;
  /// If set, it carries out the changes that the code has chosen, in place of a plain copy.
  std::function<void(std::span<const std::int16_t> coded, std::span<std::int16_t> values)> write;
};

HidingMethod jpeg_method(const CostMethod& method);
HidingMethod pixel_method(std::string name, std::function<Costs(const Pixels&)> costs);
HidingMethod matrix_method(std::string name, std::size_t lowest_k, std::size_t highest_k);

}  // namespace stegpool
