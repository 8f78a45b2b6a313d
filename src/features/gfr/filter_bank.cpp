#include "stegpool/features/gfr/filter_bank.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace stegpool::gfr {
namespace {

using Filter = std::array<std::array<double, 8>, 8>;

Filter gabor(double phase, std::size_t family) {
  const std::size_t scale = family / kFamiliesPerScale;
  const double sigma = 0.5 + 0.25 * static_cast<double>(scale);
  const double theta = std::numbers::pi * static_cast<double>(family % kFamiliesPerScale) / 32;
  Filter filter{};
  double sum = 0;
  double magnitude = 0;
  for (int r = 0; r < 8; ++r) {
    for (int s = 0; s < 8; ++s) {
      const double u = (s - 3.5) * std::cos(theta) + (3.5 - r) * std::sin(theta);
      const double v = (3.5 - s) * std::sin(theta) + (3.5 - r) * std::cos(theta);
      filter[r][s] = std::exp(-(u * u + 0.25 * v * v) / (2 * sigma * sigma)) *
                     std::cos(2 * std::numbers::pi * 0.56 * u / sigma + phase);
      sum += filter[r][s];
      magnitude += std::abs(filter[r][s]);
    }
  }
  for (auto& row : filter) {
    for (double& tap : row) tap -= std::abs(tap) * sum / magnitude;
  }
  return filter;
}

// The part of a tap that is even (sign 1) or odd (sign -1) from left to right.
double half(const Filter& filter, std::size_t row, std::size_t col, double sign) {
  return (filter[row][col] + sign * filter[row][7 - col]) / 2;
}

// Rounding leaves crumbs where a weight is zero, and their products would be denormal and slow.
float weight(double exact) { return std::abs(exact) < 1e-12 ? 0 : static_cast<float>(exact); }

FamilyWeights even_weights(const Filter& filter) {
  FamilyWeights weights{};
  for (std::size_t quadrant = 0; quadrant < 2; ++quadrant) {
    const double sign = quadrant == 0 ? 1 : -1;
    for (std::size_t t = 0; t < kSums; ++t) {
      const double upper = half(filter, kUpperCells[t].row, kUpperCells[t].col, sign);
      const double lower = half(filter, kUpperCells[t].col, kUpperCells[t].row, sign);
      weights[quadrant][t] = weight((upper + lower) / 2);
      if (t < kDifferences) weights[quadrant][kSums + t] = weight((upper - lower) / 2);
    }
  }
  return weights;
}

FamilyWeights odd_weights(const Filter& filter) {
  FamilyWeights weights{};
  for (std::size_t t = 0; t < 16; ++t) {
    weights[0][t] = weight(half(filter, t / 4, t % 4, -1));
    weights[1][t] = weight(half(filter, t % 4, t / 4, 1));
  }
  return weights;
}

FilterBank unit_bank() {
  FilterBank bank{};
  for (std::size_t family = 0; family < kFamiliesPerPhase; ++family) {
    bank.even[family] = even_weights(gabor(0, family));
    bank.odd[family] = odd_weights(gabor(std::numbers::pi / 2, family));
  }
  return bank;
}

// The paper fixes the finest scale's bin width at 0.5 for quality 95 and at 2 for quality 75. Other
// tables lie on the line through those two, over the sum of their steps.
double finest_bin_width(const QuantTable& quant) {
  constexpr double kSumAt95 = 369;
  constexpr double kSumAt75 = 1858;
  const double sum = std::accumulate(quant.begin(), quant.end(), 0.0);
  return 0.5 + 1.5 * (sum - kSumAt95) / (kSumAt75 - kSumAt95);
}

}  // namespace

FilterBank filter_bank(const QuantTable& quant) {
  static const FilterBank unit = unit_bank();
  FilterBank bank = unit;
  const double finest = finest_bin_width(quant);
  for (std::size_t family = 0; family < kFamiliesPerPhase; ++family) {
    const std::size_t scale = family / kFamiliesPerScale;
    const auto width = static_cast<float>(finest * static_cast<double>(scale + 1));
    for (FamilyWeights* weights : {&bank.even[family], &bank.odd[family]}) {
      for (auto& quadrant : *weights) {
        for (float& tap : quadrant) tap /= width;
      }
    }
  }
  return bank;
}

}  // namespace stegpool::gfr
