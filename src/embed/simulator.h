#pragma once

#include <cstdint>
#include <span>

#include "stegpool/core/random.h"
#include "stegpool/cost/costs.h"

namespace stegpool {

/// Changes `values` by +-1 as an optimal ternary code would at this multiplier (see CostProfile),
/// and returns the number of changes. No message is hidden.
std::size_t simulate_changes(const Costs& costs, double multiplier, Seed seed,
                             std::span<std::int16_t> values);

}  // namespace stegpool
