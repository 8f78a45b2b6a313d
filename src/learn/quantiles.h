#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace stegpool {

/// Fills `knots` with evenly spaced quantiles, from the least value to the greatest.
inline void fill_quantiles(std::vector<float> values, std::span<float> knots) {
  auto from = values.begin();
  for (std::size_t k = 0; k < knots.size(); ++k) {
    const auto at =
        values.begin() + static_cast<std::ptrdiff_t>(k * (values.size() - 1) / (knots.size() - 1));
    std::nth_element(from, at, values.end());
    knots[k] = *at;
    from = at;
  }
}

/// Where a value lies among sorted knots: `fraction` of the way from knot `index` to the next.
struct KnotPlace {
  std::size_t index;
  float fraction;
};

/// Values outside the knots are placed on the outer ones.
inline KnotPlace place_among(std::span<const float> knots, float value) {
  std::size_t index = 0;  // counted, since a search's branches cannot be predicted
  for (std::size_t k = 1; k + 1 < knots.size(); ++k) index += value > knots[k] ? 1 : 0;
  const float gap = std::max(knots[index + 1] - knots[index], 1e-30F);
  return {index, std::min(std::max((value - knots[index]) / gap, 0.0F), 1.0F)};
}

}  // namespace stegpool
