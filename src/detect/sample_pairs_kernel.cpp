#include "stegpool/detect/sample_pairs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stegpool/detect/sample_pairs_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stegpool::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Counts whole vectors of pairs from `x` on, and returns where it stopped.
template <class D>
HWY_INLINE std::size_t count_span(D d, const Pixels& image, const std::uint16_t* row, std::size_t x,
                                  PairCounts& counts) {
  const auto one = hn::Set(d, 1);
  const auto top = hn::Set(d, image.max_value - 1);
  const std::size_t end = image.row_size() - image.channels;
  for (; x + hn::Lanes(d) <= end; x += hn::Lanes(d)) {
    const auto u = hn::LoadU(d, row + x);
    const auto v = hn::LoadU(d, row + x + image.channels);
    const auto kept = hn::And(hn::Gt(hn::Min(u, v), one), hn::Lt(hn::Max(u, v), top));
    const auto odd = hn::TestBit(v, one);
    const auto rising = hn::Or(hn::AndNot(odd, hn::Lt(u, v)), hn::And(odd, hn::Gt(u, v)));
    counts.pairs += hn::CountTrue(d, kept);
    counts.equal += hn::CountTrue(d, hn::And(kept, hn::Eq(u, v)));
    counts.rising_to_even += hn::CountTrue(d, hn::And(kept, rising));
    counts.close += hn::CountTrue(d, hn::And(kept, hn::Eq(hn::Or(u, one), hn::Or(v, one))));
  }
  return x;
}

PairCounts count_all_pairs(const Pixels& image) {
  PairCounts counts;
  for (std::size_t y = 0; y < image.height; ++y) {
    const std::uint16_t* row = image.row(y).data();
    const std::size_t x = count_span(hn::ScalableTag<std::uint16_t>(), image, row, 0, counts);
    count_span(hn::CappedTag<std::uint16_t, 1>(), image, row, x, counts);
  }
  return counts;
}

}  // namespace stegpool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stegpool {

HWY_EXPORT(count_all_pairs);
PairCounts count_pairs(const Pixels& image) { return HWY_DYNAMIC_DISPATCH(count_all_pairs)(image); }

}  // namespace stegpool
#endif
