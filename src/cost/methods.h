#pragma once

#include <span>
#include <string_view>

#include "stegpool/cost/costs.h"
#include "stegpool/image/plane.h"

namespace stegpool {

/// Makes wet the blocks that reach past the image's edge, and changes past +-1023.
void keep_writable(Costs& costs, const CoefficientPlane& plane);

/// A cost function for JPEG coefficients.
struct CostMethod {
  std::string_view name;
  /// One cost for each coefficient, before anything is made wet.
  Buffer<float> (*raw_costs)(const CoefficientPlane&);

  /// After keep_writable.
  Costs costs(const CoefficientPlane& plane) const;
};

std::span<const CostMethod> cost_methods();
const CostMethod& cost_method(std::string_view name);

}  // namespace stegpool
