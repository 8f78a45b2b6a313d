#include "stegpool/detect/parzen_kernel.h"

#include <algorithm>

#include "stegpool/core/buffer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stegpool/detect/parzen_kernel.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stegpool::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

Histogram parzen_histogram(const ParzenWindows& windows, std::span<const float> scores) {
  constexpr std::size_t kMaxLanes = 16;
  // Past six deviations a window is below single precision, and is left out.
  constexpr float kReach = 6;
  constexpr auto kLast = static_cast<float>(kParzenCentres - 1);
  const hn::CappedTag<float, kMaxLanes> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto reach = static_cast<float>(kReach * windows.width);
  const auto factor = hn::Set(d, static_cast<float>(-0.5 / (windows.width * windows.width)));
  const auto least_exponent = hn::Set(d, -30.0F);  // keeps slow subnormal numbers away
  const auto steps = hn::Iota(d, 0);

  HWY_ALIGN float sums[round_up(kParzenCentres, kMaxLanes)] = {};
  for (const float score : scores) {
    const auto unbounded = static_cast<float>((score - windows.first) / windows.spacing);
    const float place = std::min(kLast, std::max(0.0F, unbounded));
    const auto begin = static_cast<std::size_t>(std::max(0.0F, place - reach)) / lanes * lanes;
    const auto last = static_cast<std::size_t>(std::min(kLast, place + reach));
    for (std::size_t k = begin; k <= last; k += lanes) {
      const auto distance = hn::Add(steps, hn::Set(d, static_cast<float>(k) - place));
      const auto exponent = hn::Max(hn::Mul(hn::Mul(distance, distance), factor), least_exponent);
      hn::Store(hn::Add(hn::Load(d, sums + k), hn::Exp(d, exponent)), d, sums + k);
    }
  }
  Histogram histogram;
  const float share = 1 / static_cast<float>(scores.size());
  for (std::size_t k = 0; k < kParzenCentres; ++k) histogram[k] = sums[k] * share;
  return histogram;
}

}  // namespace stegpool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stegpool {

HWY_EXPORT(parzen_histogram);

Histogram ParzenWindows::histogram(std::span<const float> scores) const {
  return HWY_DYNAMIC_DISPATCH(parzen_histogram)(*this, scores);
}

}  // namespace stegpool
#endif
