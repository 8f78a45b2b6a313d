#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace stegpool {

inline constexpr std::size_t kParzenCentres = 100;
using Histogram = std::array<float, kParzenCentres>;

/// Gaussian windows on evenly spaced centres (Pevny and Nikolaev 2015).
struct ParzenWindows {
  double first = 0;    ///< the lowest centre
  double spacing = 1;  ///< between centres
  double width = 1;    ///< a window's standard deviation, in spacings

  /// Each window's mean over the scores. Scores past the outer centres count as lying on them, so
  /// that a heavier payload than any seen in training does not vanish.
  Histogram histogram(std::span<const float> scores) const;
};

}  // namespace stegpool
