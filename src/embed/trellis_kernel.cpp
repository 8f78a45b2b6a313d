#include "stegpool/embed/trellis_kernel.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stegpool/embed/trellis_kernel.cpp"
#include <hwy/foreach_target.h>
//
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stegpool::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Metric = std::uint16_t;
constexpr Metric kUnreached = 0xffff;
constexpr hn::ScalableTag<Metric> kMetrics;
constexpr hn::ScalableTag<std::uint32_t> kPairs;
constexpr std::size_t kLanes = hn::MaxLanes(kMetrics);

/// Updates, in place, each state of the lower half together with its partner in the upper half.
HWY_INLINE void take_step(TrellisStep step, std::size_t half, Metric* HWY_RESTRICT metrics,
                          std::uint8_t* HWY_RESTRICT kept) {
  const auto cost = hn::Set(kMetrics, step.cost);
  const auto partner_lanes = hn::IndicesFromVec(
      kPairs, hn::Xor(hn::Iota(kPairs, 0), hn::Set(kPairs, step.column % kLanes / 2)));
  const auto flipped = [&](auto from) HWY_ATTR {
    const auto moved = hn::TableLookupLanes(hn::BitCast(kPairs, from), partner_lanes);
    return hn::SaturatedAdd(hn::BitCast(kMetrics, moved), cost);
  };
  const auto keep_best = [&](std::size_t vector, auto stay, auto flip) HWY_ATTR {
    const auto best = hn::Min(stay, flip);
    hn::Store(best, kMetrics, metrics + vector * kLanes);
    hn::StoreMaskBits(kMetrics, hn::Eq(best, stay), kept + vector * (kLanes / 8));
  };
  const std::size_t partner_vectors = step.column / kLanes;
#pragma GCC unroll 2
  for (std::size_t low = 0; low < half / kLanes; ++low) {
    const std::size_t high = low ^ partner_vectors;
    const auto lower = hn::Load(kMetrics, metrics + low * kLanes);
    const auto upper = hn::Load(kMetrics, metrics + high * kLanes);
    keep_best(low, lower, flipped(upper));
    keep_best(high, upper, flipped(lower));
  }
}

/// Keeps the states whose lowest bit is `target`, shifts them, and takes `floor` off their metrics
/// so that these never saturate. Returns the least metric that is left.
HWY_INLINE Metric end_row(bool target, Metric floor, std::size_t half, Metric* metrics) {
  const auto unreached = hn::Set(kMetrics, kUnreached);
  const auto floors = hn::Set(kMetrics, floor);
  auto least = unreached;
  for (std::size_t i = 0; i < half; i += kLanes) {
    const auto first = hn::Load(kMetrics, metrics + 2 * i);
    const auto second = hn::Load(kMetrics, metrics + 2 * i + kLanes);
    const bool odd = target != (2 * i >= half);  // see state_index
    const auto chosen =
        odd ? hn::ConcatOdd(kMetrics, second, first) : hn::ConcatEven(kMetrics, second, first);
    const auto lowered = hn::IfThenElse(hn::Eq(chosen, unreached), chosen, hn::Sub(chosen, floors));
    least = hn::Min(least, lowered);
    hn::Store(lowered, kMetrics, metrics + i);
  }
  for (std::size_t i = 0; i < half; i += kLanes) hn::Store(unreached, kMetrics, metrics + half + i);
  const auto pairs = hn::BitCast(kPairs, least);
  const auto smaller = hn::Min(hn::ShiftRight<16>(pairs), hn::And(pairs, hn::Set(kPairs, 0xffff)));
  return hn::GetLane(hn::MinOfLanes(kPairs, smaller));
}

/// The cheapest final state, or -1.
std::ptrdiff_t forward(const TrellisWindow& window, std::uint8_t* kept) {
  const std::size_t half = std::size_t{1} << (window.height - 1);
  Buffer<Metric> metrics(2 * half, kUnreached);
  metrics[window.start_state] = 0;
  Metric least = 0;
  std::size_t step = 0;
  for (std::size_t row = 0; row < window.row_ends.size(); ++row) {
    for (; step < window.row_ends[row]; ++step) {
      take_step(window.steps[step], half, metrics.data(), kept + step * (half / 4));
    }
    least = end_row(window.targets[row] != 0, least, half, metrics.data());
    if (least == kUnreached) return -1;
  }
  return std::find(metrics.begin(), metrics.end(), least) - metrics.begin();
}

}  // namespace stegpool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stegpool {
HWY_EXPORT(forward);

std::optional<std::uint32_t> viterbi_forward(const TrellisWindow& window, std::uint8_t* kept) {
  const std::ptrdiff_t state = HWY_DYNAMIC_DISPATCH(forward)(window, kept);
  return state < 0 ? std::nullopt : std::optional<std::uint32_t>(state);
}

}  // namespace stegpool
#endif
