// For kernels: included once for each vector target, after <hwy/highway.h>.
#if defined(STEGPOOL_BLOCK_TRANSFORM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEGPOOL_BLOCK_TRANSFORM_INL_H
#undef STEGPOOL_BLOCK_TRANSFORM_INL_H
#else
#define STEGPOOL_BLOCK_TRANSFORM_INL_H
#endif

#include <hwy/highway.h>

#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace stegpool::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Vectors no wider than a block's row.
template <class T>
using BlockRowTag = hn::CappedTag<T, 8>;

/// `product = left * right` for 8x8 matrices. Only `right` may have gaps between its rows.
template <class T>
HWY_INLINE void multiply_blocks(const T* HWY_RESTRICT left, const T* HWY_RESTRICT right,
                                std::size_t right_stride, T* HWY_RESTRICT product) {
  const BlockRowTag<T> d;
  for (std::size_t col = 0; col < 8; col += hn::Lanes(d)) {
    hn::Vec<BlockRowTag<T>> sums[8];
#pragma GCC unroll 8
    for (auto& sum : sums) sum = hn::Zero(d);
    for (std::size_t k = 0; k < 8; ++k) {
      const auto values = hn::LoadU(d, right + k * right_stride + col);
#pragma GCC unroll 8
      for (std::size_t row = 0; row < 8; ++row) {
        const auto factor = hn::Set(d, left[8 * row + k]);
        if constexpr (std::is_floating_point_v<T>) {
          sums[row] = hn::MulAdd(factor, values, sums[row]);
        } else {
          sums[row] = hn::Add(hn::Mul(factor, values), sums[row]);
        }
      }
    }
#pragma GCC unroll 8
    for (std::size_t row = 0; row < 8; ++row) hn::StoreU(sums[row], d, product + 8 * row + col);
  }
}

}  // namespace stegpool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
