#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "stegpool/core/random.h"
#include "stegpool/spread/curves.h"

namespace stegpool {

/// The images of a bag. Random strategies draw by position, so a caller that wants the same shares
/// in any file order sorts the bag by content first.
using BagCurves = std::span<const ImageCurves* const>;

struct SpreadOptions {
  Seed seed;
  double beta = 0.5;  ///< the fraction of images that `uses-beta` uses
};

/// A rule for sharing a message among the images of a bag.
struct Strategy {
  std::string_view name;
  bool needs_deflection;
  /// The most bits that the rule can place in this bag.
  double (*capacity)(BagCurves);
  std::vector<double> (*share_out)(BagCurves, double bits, const SpreadOptions&);

  /// Each image's bits; they add up to `bits`, and none is past its image's capacity. A payload
  /// that does not fit is an Error that gives the amount that does.
  std::vector<double> shares(BagCurves bag, double bits, const SpreadOptions& options) const;

  /// What this strategy needs to know about a cover.
  ImageCurves measure(const CoefficientPlane& cover, const CostProfile& profile) const;
};

struct MeasuredImage {
  Digest content;
  ImageCurves curves;
};

/// Shares in which names and file order have no say. A rate is measured over the whole bag.
std::vector<double> shares_by_content(const Strategy& rule, std::span<const MeasuredImage> bag,
                                      const Payload& payload, SpreadOptions options);

std::span<const Strategy> strategies();
const Strategy& strategy(std::string_view name);

}  // namespace stegpool
