#pragma once

#include <span>
#include <string_view>

#include "stegpool/image/plane.h"

namespace stegpool {

struct FeatureSet {
  std::string_view name;
  std::size_t size;
  /// Fills `size` values. An Error if the image is too small to have them.
  void (*extract)(const CoefficientPlane&, std::span<float>);
};

std::span<const FeatureSet> feature_sets();
const FeatureSet& feature_set(std::string_view name);

}  // namespace stegpool
