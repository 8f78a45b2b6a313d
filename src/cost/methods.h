#pragma once

#include <span>
#include <string_view>

#include "stegpool/cost/costs.h"
#include "stegpool/image/plane.h"

namespace stegpool {

/// A cost function for JPEG coefficients.
struct CostMethod {
  std::string_view name;
  /// One cost for each coefficient, before anything is made wet.
  Buffer<float> (*raw_costs)(const CoefficientPlane&);

  /// With blocks past the image's edge wet, and changes past +-1023.
  Costs costs(const CoefficientPlane& plane) const;
};

std::span<const CostMethod> cost_methods();
const CostMethod& cost_method(std::string_view name);

}  // namespace stegpool
