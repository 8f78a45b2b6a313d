#include "stegpool/cost/methods.h"

#include <algorithm>
#include <array>

#include "stegpool/core/names.h"
#include "stegpool/cost/juniward.h"

namespace stegpool {
namespace {

constexpr auto kCostMethods = std::to_array<CostMethod>({
    {"juniward", juniward_costs},
    {"juniward-centred", juniward_centred_costs},
});

// Baseline JPEG codes AC coefficients in ten bits and a sign.
constexpr int kLargestCoefficient = 1023;

}  // namespace

void keep_writable(Costs& costs, const CoefficientPlane& plane) {
  for (std::size_t row = 0; row < plane.block_rows(); ++row) {
    const std::size_t whole = row < plane.whole_block_rows() ? plane.whole_block_cols() : 0;
    costs.make_wet(plane.block_offset(row, whole), plane.block_offset(row + 1, 0));
  }
  costs.keep_within(plane.coefficients, -kLargestCoefficient, kLargestCoefficient);
}

Costs CostMethod::costs(const CoefficientPlane& plane) const {
  Costs limited(raw_costs(plane));
  keep_writable(limited, plane);
  return limited;
}

std::span<const CostMethod> cost_methods() { return kCostMethods; }

const CostMethod& cost_method(std::string_view name) {
  return find_named(kCostMethods, "method", name);
}

}  // namespace stegpool
