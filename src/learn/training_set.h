#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "stegpool/core/matrix.h"

namespace stegpool {

/// Normalised features in 16-bit fixed point, padded with zeros to a multiple of kRowPadding.
/// Fitting is bound by memory, and the rounding is a millionth of a feature's variance.
using FeatureRow = std::span<const std::int16_t>;
inline constexpr std::size_t kRowPadding = 16;
inline constexpr float kStepsPerDeviation = 1024;

/// What a regressor learns from. The first `fitted` rows are fitted. The others are held out: they
/// choose penalties and sizes, and say when to stop. Neither part is empty.
struct TrainingSet {
  Matrix<std::int16_t> rows;
  std::vector<float> targets;
  std::size_t fitted = 0;
  /// How much each row counts; empty if all count the same.
  std::vector<float> weights;

  float weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }

  std::size_t held_out() const { return rows.rows() - fitted; }
};

}  // namespace stegpool
