#include <algorithm>
#include <atomic>

#include "stegpool/core/error.h"
#include "stegpool/core/parallel.h"
#include "stegpool/embed/simulator.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stegpool/embed/simulator_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "stegpool/embed/change_odds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stegpool::HWY_NAMESPACE {

template <class D>
HWY_INLINE hn::Vec<D> mix_bits(D d, hn::Vec<D> x) {
  // MurmurHash3's finaliser.
  x = hn::Mul(hn::Xor(x, hn::ShiftRight<16>(x)), hn::Set(d, 0x85ebca6bU));
  x = hn::Mul(hn::Xor(x, hn::ShiftRight<13>(x)), hn::Set(d, 0xc2b2ae35U));
  return hn::Xor(x, hn::ShiftRight<16>(x));
}

// Each element's draw is a keyed hash of its index, so it depends on neither threads nor lanes.
template <class D>
HWY_INLINE hn::Vec<D> uniform_at(D d, std::size_t index, std::uint64_t key) {
  const hn::RebindToUnsigned<D> du;
  auto bits = hn::Iota(du, static_cast<std::uint32_t>(index));
  bits = mix_bits(du, hn::Xor(bits, hn::Set(du, static_cast<std::uint32_t>(key))));
  bits = mix_bits(du, hn::Add(bits, hn::Set(du, static_cast<std::uint32_t>(key >> 32))));
  const auto whole = hn::BitCast(hn::RebindToSigned<D>(), hn::ShiftRight<1>(bits));
  return hn::Mul(hn::ConvertTo(d, whole), hn::Set(d, 0x1p-31F));
}

// Returns the number of changes, and leaves `index` at the first element that fills no vector.
template <class D>
HWY_INLINE std::size_t change_vectors(D d, const Costs& costs, float multiplier, std::uint64_t key,
                                      std::size_t& index, std::size_t end, std::int16_t* values) {
  const hn::RebindToSigned<D> di;
  const hn::Rebind<std::int16_t, D> dv;
  const float* up = costs.up().data();
  const float* down = costs.down().data();
  const auto factor = hn::Set(d, multiplier);
  std::size_t changes = 0;
  std::size_t i = index;
  for (; i + hn::Lanes(d) <= end; i += hn::Lanes(d)) {
    const auto up_odds = change_odds(d, hn::LoadU(d, up + i), factor);
    const auto odds =
        hn::Add(up_odds, up == down ? up_odds : change_odds(d, hn::LoadU(d, down + i), factor));
    const auto draw = hn::Mul(uniform_at(d, i, key), hn::Add(odds, hn::Set(d, 1)));
    const auto changed = hn::RebindMask(di, hn::Lt(draw, odds));
    const auto step =
        hn::IfThenElse(hn::RebindMask(di, hn::Lt(draw, up_odds)), hn::Set(di, 1), hn::Set(di, -1));
    const auto change = hn::DemoteTo(dv, hn::IfThenElseZero(changed, step));
    hn::StoreU(hn::Add(hn::LoadU(dv, values + i), change), dv, values + i);
    changes += hn::CountTrue(di, changed);
  }
  index = i;
  return changes;
}

std::size_t change_range(const Costs& costs, float multiplier, std::uint64_t key, std::size_t begin,
                         std::size_t end, std::int16_t* values) {
  const std::size_t changes =
      change_vectors(hn::ScalableTag<float>(), costs, multiplier, key, begin, end, values);
  return changes +
         change_vectors(hn::CappedTag<float, 1>(), costs, multiplier, key, begin, end, values);
}

}  // namespace stegpool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stegpool {

HWY_EXPORT(change_range);

std::size_t simulate_changes(const Costs& costs, double multiplier, Seed seed,
                             std::span<std::int16_t> values) {
  if (costs.size() != values.size()) {
    throw Error("there are {} costs for {} values", costs.size(), values.size());
  }
  const std::uint64_t key = Random(seed).next();
  std::atomic<std::size_t> changes = 0;
  parallel_pieces(values.size(), std::size_t{1} << 17, [&](std::size_t begin, std::size_t end) {
    changes += HWY_DYNAMIC_DISPATCH(change_range)(costs, static_cast<float>(multiplier), key, begin,
                                                  end, values.data());
  });
  return changes;
}

}  // namespace stegpool
#endif
