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

Costs CostMethod::costs(const CoefficientPlane& plane) const {
  Buffer<float> map = raw_costs(plane);
  for (std::size_t row = 0; row < plane.block_rows(); ++row) {
    const std::size_t whole = row < plane.whole_block_rows() ? plane.whole_block_cols() : 0;
    std::fill(map.data() + plane.block_offset(row, whole),
              map.data() + plane.block_offset(row + 1, 0), kWetCost);
  }
  Costs limited(std::move(map));
  limited.keep_within(plane.coefficients, -kLargestCoefficient, kLargestCoefficient);
  return limited;
}

std::span<const CostMethod> cost_methods() { return kCostMethods; }

const CostMethod& cost_method(std::string_view name) {
  return find_named(kCostMethods, "method", name);
}

}  // namespace stegpool
