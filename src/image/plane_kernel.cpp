#include "stegpool/image/plane.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stegpool/image/plane_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stegpool::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

std::size_t count_nonzero_ac(const std::int16_t* blocks, std::size_t count) {
  const hn::ScalableTag<std::int16_t> d;
  std::size_t nonzero = 0;
  for (const std::int16_t* block = blocks; block < blocks + count * kBlockSize;
       block += kBlockSize) {
    for (std::size_t k = 0; k < kBlockSize; k += hn::Lanes(d)) {
      nonzero += hn::CountTrue(d, hn::Ne(hn::LoadU(d, block + k), hn::Zero(d)));
    }
    nonzero -= block[0] != 0 ? 1 : 0;
  }
  return nonzero;
}

}  // namespace stegpool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stegpool {

HWY_EXPORT(count_nonzero_ac);

CoverSize cover_size(const CoefficientPlane& plane) {
  CoverSize size{.elements = plane.whole_block_rows() * plane.whole_block_cols() * kBlockSize};
  for (std::size_t row = 0; row < plane.whole_block_rows(); ++row) {
    size.nonzero_ac += HWY_DYNAMIC_DISPATCH(count_nonzero_ac)(
        plane.coefficients.data() + plane.block_offset(row, 0), plane.whole_block_cols());
  }
  return size;
}

}  // namespace stegpool
#endif
