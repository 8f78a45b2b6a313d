#pragma once

#include <vector>

#include "stegpool/core/payload.h"
#include "stegpool/embed/cost_profile.h"
#include "stegpool/image/plane.h"

namespace stegpool {

/// The bits that an image carries as some level rises. All curves share one logarithmic grid, so
/// those of a bag add up point by point.
struct PayloadCurve {
  static constexpr int kStepsPerOctave = 8;
  int first_step = 0;       ///< bits[i] belongs to the level 2^((first_step + i) / kStepsPerOctave)
  std::vector<float> bits;  ///< rising, from 0 to the image's capacity

  /// Constant outside the stored range.
  float at(int step) const;
};

/// All that the strategies know about an image: a few kilobytes, whatever its size.
struct ImageCurves {
  CoverSize size;
  double capacity = 0;         ///< in bits
  PayloadCurve by_multiplier;  ///< over 1 / multiplier
  PayloadCurve by_distortion;
  PayloadCurve by_deflection;  ///< over J-MiPOD's squared deflection; empty if it was not measured
};

/// The curves that follow from the costs alone, which is all but `by_deflection`.
ImageCurves cost_curves(const CoverSize& size, const CostProfile& profile);

PayloadCurve deflection_curve(const CoefficientPlane& cover);

}  // namespace stegpool
