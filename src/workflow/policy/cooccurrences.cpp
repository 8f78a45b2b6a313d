#include "stegpool/workflow/policy/cooccurrences.h"

#include <algorithm>
#include <array>

namespace stegpool {
namespace {

constexpr std::size_t kRunBins = 625;
using Residuals = std::array<int, kCooccurrenceCount / kRunBins>;

/// `value / step`, rounded half away from zero and clipped to +-2, plus 2.
int residual_level(int value, int step) {
  const int twice = 2 * value;
  return int{twice > -3 * step} + int{twice > -step} + int{twice >= step} + int{twice >= 3 * step};
}

/// `along` and `across` are the distances to the next sample in the run's direction, and beside it.
Residuals residual_levels(const std::uint8_t* at, std::ptrdiff_t along, std::ptrdiff_t across) {
  const auto curve = [along](const std::uint8_t* p) { return p[-along] - 2 * p[0] + p[along]; };
  const int second = curve(at);
  const int beside = at[-across] - 2 * at[0] + at[across];
  const int square = curve(at - across) - 2 * second + curve(at + across);
  const int fourth = curve(at - along) - 2 * second + curve(at + along);
  return {residual_level(at[along] - at[0], 1),
          residual_level(second, 2),
          residual_level(curve(at + along) - second, 3),
          residual_level(fourth, 6),
          residual_level(square, 4),
          residual_level(std::min(second, beside), 2),
          residual_level(std::max(second, beside), 2)};
}

void count_runs(const std::uint8_t* start, std::size_t length, std::ptrdiff_t along,
                std::ptrdiff_t across, std::span<float> counts) {
  Residuals runs{};
  for (std::size_t i = 0; i < length; ++i, start += along) {
    const Residuals levels = residual_levels(start, along, across);
    for (std::size_t r = 0; r < runs.size(); ++r) {
      runs[r] = runs[r] % 125 * 5 + levels[r];
      if (i >= 3) ++counts[r * kRunBins + runs[r]];
    }
  }
}

}  // namespace

void cooccurrences(const GreyImage& image, std::span<float> features) {
  const std::size_t rows = image.rows() - 4;
  const std::size_t cols = image.cols() - 4;
  const auto down = static_cast<std::ptrdiff_t>(image.cols());
  std::ranges::fill(features, 0.0F);
  for (std::size_t y = 2; y < 2 + rows; ++y) {
    count_runs(&image(y, 2), cols, 1, down, features);
    count_runs(&image(y, cols + 1), cols, -1, down, features);
  }
  for (std::size_t x = 2; x < 2 + cols; ++x) {
    count_runs(&image(2, x), rows, down, 1, features);
    count_runs(&image(rows + 1, x), rows, -down, 1, features);
  }
  const auto runs = static_cast<float>(2 * (rows * (cols - 3) + cols * (rows - 3)));
  for (float& count : features) count /= runs;
}

}  // namespace stegpool
