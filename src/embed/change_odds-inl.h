// For kernels: included once for each vector target, after <hwy/highway.h>.
#if defined(STEGPOOL_CHANGE_ODDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEGPOOL_CHANGE_ODDS_INL_H
#undef STEGPOOL_CHANGE_ODDS_INL_H
#else
#define STEGPOOL_CHANGE_ODDS_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "stegpool/cost/costs.h"

HWY_BEFORE_NAMESPACE();
namespace stegpool::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The probability of a change relative to no change: exp(-multiplier * cost). It is exactly 0 for
/// a wet cost, and where it would be small enough to make later products denormal and slow.
template <class D>
HWY_INLINE hn::Vec<D> change_odds(D d, hn::Vec<D> cost, hn::Vec<D> multiplier) {
  const auto exponent = hn::Mul(cost, multiplier);
  const auto possible =
      hn::And(hn::Lt(exponent, hn::Set(d, 40)), hn::Lt(cost, hn::Set(d, kWetCost)));
  return hn::IfThenElseZero(possible, hn::Exp(d, hn::Neg(hn::IfThenElseZero(possible, exponent))));
}

}  // namespace stegpool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
