#pragma once

#include <algorithm>
#include <cmath>

namespace stegpool {

struct Interval {
  double low = 0;
  double high = 0;
};

/// Wilson's 95% interval for a proportion `p` that was measured over independent trials.
inline Interval wilson_interval(double p, double trials) {
  constexpr double kZ = 1.96;
  const double pull = kZ * kZ / trials;
  const double centre = (p + pull / 2) / (1 + pull);
  const double half = std::sqrt(pull * p * (1 - p) + pull * pull / 4) / (1 + pull);
  return {std::clamp(centre - half, 0.0, p), std::clamp(centre + half, p, 1.0)};
}

}  // namespace stegpool
