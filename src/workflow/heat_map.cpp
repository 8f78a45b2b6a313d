#include "stegpool/workflow/heat_map.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "stegpool/core/parallel.h"
#include "stegpool/cost/costs.h"

namespace stegpool {
namespace {

using HeatColour = std::array<std::uint16_t, 3>;

// From cheap to dear. Lightness falls steadily, so the map also reads in grey.
constexpr auto kHeatStops = std::to_array<HeatColour>(
    {{255, 240, 90}, {245, 140, 40}, {190, 55, 85}, {100, 30, 115}, {20, 20, 70}});

HeatColour heat_colour(double part) {
  const double position = std::clamp(part, 0.0, 1.0) * (kHeatStops.size() - 1);
  const auto stop = std::min(static_cast<std::size_t>(position), kHeatStops.size() - 2);
  HeatColour colour{};
  for (std::size_t c = 0; c < colour.size(); ++c) {
    colour[c] = static_cast<std::uint16_t>(std::lerp(kHeatStops[stop][c], kHeatStops[stop + 1][c],
                                                     position - static_cast<double>(stop)));
  }
  return colour;
}

double log_cost(float cost) { return std::log(std::max(cost, 1e-9F)); }

// The extreme percent at each end would otherwise use up most of the colours.
std::pair<double, double> log_cost_range(std::span<const float> costs) {
  std::vector<float> dry;
  std::copy_if(costs.begin(), costs.end(), std::back_inserter(dry),
               [](float cost) { return cost < kWetCost; });
  if (dry.empty()) return {0, 1};
  const auto percentile = [&](std::size_t percent) {
    const auto at = dry.begin() + static_cast<std::ptrdiff_t>((dry.size() - 1) * percent / 100);
    std::nth_element(dry.begin(), at, dry.end());
    return log_cost(*at);
  };
  const double low = percentile(1);
  return {low, std::max(percentile(99), low + 1e-6)};
}

}  // namespace

Pixels heat_map(const Matrix<float>& costs, std::size_t cell, std::size_t width,
                std::size_t height) {
  const std::pair<double, double> range = log_cost_range(costs.values());
  Pixels picture = allocate_pixels(width, height, 3);
  parallel_for(height, [&](std::size_t y) {
    HeatColour colour{};
    for (std::size_t x = 0; x < width; ++x) {
      if (x % cell == 0) {
        const float cost = costs(y / cell, x / cell);
        const double part = (log_cost(cost) - range.first) / (range.second - range.first);
        colour = cost < kWetCost ? heat_colour(part) : HeatColour{};
      }
      std::copy(colour.begin(), colour.end(), &picture.row(y)[3 * x]);
    }
  });
  return picture;
}

}  // namespace stegpool
