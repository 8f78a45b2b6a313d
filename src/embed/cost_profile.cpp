#include "stegpool/embed/cost_profile.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "stegpool/core/error.h"
#include "stegpool/embed/log_histogram.h"

namespace stegpool {

void require_capacity(double bits, double capacity) {
  // Shares that are computed from a capacity may pass it by a rounding error.
  if (bits <= capacity * (1 + 1e-6)) return;
  throw Error("a payload of {:.0f} bytes does not fit: at most {:.0f} bytes do; lower the payload",
              std::ceil(bits / 8), std::floor(capacity / 8));
}

CostProfile::CostProfile(const Costs& costs) {
  const auto add_even = [&](std::span<const float> even) {
    for (const HistogramBin& bin : log_histogram(even, kWetCost))
      add(bin.mean, bin.mean, bin.count);
  };
  const std::span<const float> up = costs.up();
  const std::span<const float> down = costs.down();
  if (up.data() == down.data()) {
    add_even(up);
  } else {
    // An element whose two directions differ, most often because one is wet, is kept as it is.
    Buffer<float> even(up.begin(), up.end());
    for (std::size_t i = 0; i < even.size(); ++i) {
      if (up[i] == down[i]) continue;
      add(up[i], down[i], 1);
      even[i] = kWetCost;
    }
    add_even(even);
  }
  while (weight_.size() % 16 != 0) add(kWetCost, kWetCost, 0);
}

void CostProfile::add(float up, float down, float weight) {
  up_.push_back(std::min(up, kWetCost));
  down_.push_back(std::min(down, kWetCost));
  weight_.push_back(weight);
  double choices = 1;
  for (const float cost : {up, down}) {
    if (cost >= kWetCost) continue;
    ++choices;
    cheapest_ = std::min(cheapest_, std::max(cost, 0x1p-40F));
    dearest_ = std::max({dearest_, cost, cheapest_});
  }
  capacity_ += weight * std::log2(choices);
}

Embedding CostProfile::carrying(double bits) const {
  require_capacity(bits, capacity_);
  if (bits <= 0) return {.multiplier = std::numeric_limits<double>::infinity()};
  if (bits >= capacity_) return at_multiplier(0);
  // Newton's method on log bits over log multiplier, with bisection wherever a step overshoots.
  double low = std::log(1e-4 / dearest_);
  double high = std::log(64.0 / cheapest_);
  double guess = std::log(0.25 / cheapest_);
  Embedding found;
  for (int step = 0; step < 60; ++step) {
    found = at_multiplier(std::exp(guess));
    if (std::abs(found.bits - bits) <= 2e-6 * bits) break;
    (found.bits > bits ? low : high) = guess;
    guess -= std::log(found.bits / bits) * found.bits / found.slope;
    if (!(guess > low && guess < high)) guess = (low + high) / 2;
  }
  return found;
}

}  // namespace stegpool
