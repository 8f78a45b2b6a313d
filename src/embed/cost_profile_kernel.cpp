#include <algorithm>
#include <numbers>

#include "stegpool/embed/cost_profile.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stegpool/embed/cost_profile_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "stegpool/embed/change_odds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stegpool::HWY_NAMESPACE {

void add_expectations(const float* ups, const float* downs, const float* weights, std::size_t count,
                      Embedding& total) {
  const hn::ScalableTag<float> d;
  const auto multiplier = hn::Set(d, static_cast<float>(total.multiplier));
  auto log_partition = hn::Zero(d);
  auto distortion = hn::Zero(d);
  auto changes = hn::Zero(d);
  auto variance = hn::Zero(d);
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto up = hn::Load(d, ups + i);
    const auto down = hn::Load(d, downs + i);
    const auto weight = hn::Load(d, weights + i);
    const auto up_odds = change_odds(d, up, multiplier);
    const auto down_odds = change_odds(d, down, multiplier);
    const auto odds = hn::Add(up_odds, down_odds);
    const auto unchanged = hn::Div(hn::Set(d, 1), hn::Add(odds, hn::Set(d, 1)));
    const auto up_part = hn::Mul(hn::Mul(up_odds, unchanged), up);
    const auto down_part = hn::Mul(hn::Mul(down_odds, unchanged), down);
    const auto mean = hn::Add(up_part, down_part);
    const auto mean_square = hn::MulAdd(up_part, up, hn::Mul(down_part, down));
    log_partition = hn::MulAdd(weight, hn::Log1p(d, odds), log_partition);
    distortion = hn::MulAdd(weight, mean, distortion);
    changes = hn::MulAdd(weight, hn::Mul(odds, unchanged), changes);
    variance = hn::MulAdd(weight, hn::NegMulAdd(mean, mean, mean_square), variance);
  }
  const double cost = hn::GetLane(hn::SumOfLanes(d, distortion));
  total.distortion += cost;
  total.changes += hn::GetLane(hn::SumOfLanes(d, changes));
  total.bits +=
      (hn::GetLane(hn::SumOfLanes(d, log_partition)) + total.multiplier * cost) / std::numbers::ln2;
  total.slope -= total.multiplier * total.multiplier * hn::GetLane(hn::SumOfLanes(d, variance)) /
                 std::numbers::ln2;
}

}  // namespace stegpool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stegpool {

HWY_EXPORT(add_expectations);

Embedding CostProfile::at_multiplier(double multiplier) const {
  constexpr std::size_t kRun = 1024;  // short enough for sums in single precision
  Embedding total{.multiplier = multiplier};
  for (std::size_t i = 0; i < weight_.size(); i += kRun) {
    HWY_DYNAMIC_DISPATCH(add_expectations)
    (&up_[i], &down_[i], &weight_[i], std::min(kRun, weight_.size() - i), total);
  }
  return total;
}

}  // namespace stegpool
#endif
