#include "stegpool/learn/row_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stegpool/learn/row_kernel.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stegpool::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kRowPadding>;

HWY_INLINE hn::Vec<Floats> load_row(const std::int16_t* values) {
  const hn::Rebind<std::int16_t, Floats> shorts;
  const hn::Rebind<std::int32_t, Floats> ints;
  return hn::ConvertTo(Floats(), hn::PromoteTo(ints, hn::LoadU(shorts, values)));
}

// The float vector does not fit the first-level cache, so each load of it serves several rows.
constexpr std::size_t kRowsAtOnce = 4;

template <std::size_t kRows>
void multiply_some(const std::int16_t* rows, std::span<const float> vector, float* products) {
  const Floats d;
  hn::Vec<Floats> sums[kRows];
  for (auto& sum : sums) sum = hn::Zero(d);
  for (std::size_t c = 0; c < vector.size(); c += hn::Lanes(d)) {
    const auto factor = hn::LoadU(d, vector.data() + c);
#pragma GCC unroll 4
    for (std::size_t r = 0; r < kRows; ++r) {
      sums[r] = hn::MulAdd(load_row(rows + r * vector.size() + c), factor, sums[r]);
    }
  }
  for (std::size_t r = 0; r < kRows; ++r) products[r] = hn::GetLane(hn::SumOfLanes(d, sums[r]));
}

template <std::size_t kRows>
void add_some(const std::int16_t* rows, const float* weights, std::span<float> sum) {
  const Floats d;
  hn::Vec<Floats> factors[kRows];
  for (std::size_t r = 0; r < kRows; ++r) factors[r] = hn::Set(d, weights[r]);
  for (std::size_t c = 0; c < sum.size(); c += hn::Lanes(d)) {
    auto total = hn::LoadU(d, sum.data() + c);
#pragma GCC unroll 4
    for (std::size_t r = 0; r < kRows; ++r) {
      total = hn::MulAdd(load_row(rows + r * sum.size() + c), factors[r], total);
    }
    hn::StoreU(total, d, sum.data() + c);
  }
}

}  // namespace

void multiply_all(FeatureRow rows, std::span<const float> vector, std::span<float> products) {
  std::size_t r = 0;
  for (; r + kRowsAtOnce <= products.size(); r += kRowsAtOnce) {
    multiply_some<kRowsAtOnce>(&rows[r * vector.size()], vector, &products[r]);
  }
  for (; r < products.size(); ++r) multiply_some<1>(&rows[r * vector.size()], vector, &products[r]);
}

void add_all(FeatureRow rows, std::span<const float> weights, std::span<float> sum) {
  std::size_t r = 0;
  for (; r + kRowsAtOnce <= weights.size(); r += kRowsAtOnce) {
    add_some<kRowsAtOnce>(&rows[r * sum.size()], &weights[r], sum);
  }
  for (; r < weights.size(); ++r) add_some<1>(&rows[r * sum.size()], &weights[r], sum);
}

}  // namespace stegpool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stegpool {

HWY_EXPORT(multiply_all);
HWY_EXPORT(add_all);

void multiply_rows(FeatureRow rows, std::span<const float> vector, std::span<float> products) {
  HWY_DYNAMIC_DISPATCH(multiply_all)(rows, vector, products);
}

void add_rows(FeatureRow rows, std::span<const float> weights, std::span<float> sum) {
  HWY_DYNAMIC_DISPATCH(add_all)(rows, weights, sum);
}

}  // namespace stegpool
#endif
