#include "stegpool/spread/strategies.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "stegpool/core/names.h"
#include "stegpool/spread/by_count.h"
#include "stegpool/spread/by_level.h"

namespace stegpool {
namespace {

template <PayloadCurve ImageCurves::*kCurve>
constexpr Strategy equalising(std::string_view name) {
  return {name, kCurve == &ImageCurves::by_deflection,
          [](BagCurves bag) { return level_capacity(bag, kCurve); },
          [](BagCurves bag, double bits, const SpreadOptions& /*options*/) {
            return shares_at_equal_level(bag, kCurve, bits);
          }};
}

constexpr auto kStrategies = std::to_array<Strategy>({
    {"greedy", false, greedy_capacity, greedy_shares},
    {"linear", false, full_capacity, linear_shares},
    {"uses-beta", false, full_capacity, uses_beta_shares},
    equalising<&ImageCurves::by_multiplier>("ims"),
    equalising<&ImageCurves::by_distortion>("dils"),
    equalising<&ImageCurves::by_deflection>("dels"),
});

}  // namespace

std::vector<double> Strategy::shares(BagCurves bag, double bits,
                                     const SpreadOptions& options) const {
  if (!(options.beta > 0 && options.beta <= 1)) {
    throw UsageError("beta is {}, but must be above 0 and at most 1", options.beta);
  }
  if (!(bits >= 0)) throw UsageError("a payload of {} bits cannot be spread", bits);
  const double most = capacity(bag);
  require_capacity(bits, most);
  if (bits == 0) return std::vector<double>(bag.size());
  return share_out(bag, std::min(bits, most), options);
}

ImageCurves Strategy::measure(const CoefficientPlane& cover, const CostProfile& profile) const {
  ImageCurves curves = cost_curves(cover_size(cover), profile);
  if (needs_deflection) curves.by_deflection = deflection_curve(cover);
  return curves;
}

std::vector<double> shares_by_content(const Strategy& rule, std::span<const MeasuredImage> bag,
                                      const Payload& payload, SpreadOptions options) {
  std::vector<std::size_t> order(bag.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return bag[a].content < bag[b].content; });
  options.seed = options.seed.with("spread");
  CoverSize size;
  std::vector<const ImageCurves*> curves;
  for (const std::size_t i : order) {
    options.seed = options.seed.with(bag[i].content);
    size += bag[i].curves.size;
    curves.push_back(&bag[i].curves);
  }
  const std::vector<double> sorted = rule.shares(curves, payload.bits(size), options);
  std::vector<double> shares(bag.size());
  for (std::size_t i = 0; i < order.size(); ++i) shares[order[i]] = sorted[i];
  return shares;
}

std::span<const Strategy> strategies() { return kStrategies; }

const Strategy& strategy(std::string_view name) {
  return find_named(kStrategies, "strategy", name);
}

}  // namespace stegpool
