#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "stegpool/core/parallel.h"
#include "stegpool/cost/jmipod.h"
#include "stegpool/image/decompress.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stegpool/cost/jmipod_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "stegpool/image/block_transform-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stegpool::HWY_NAMESPACE {

using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;

constexpr std::size_t kMargin = 8;

// A strip of block rows across the image, whose size counts whole blocks alone.
class Strip {
 public:
  const std::size_t width;
  const std::size_t height;

  Strip(const CoefficientPlane& plane, const Tile& blocks)
      : width(8 * plane.whole_block_cols()),
        height(8 * plane.whole_block_rows()),
        top_(8 * blocks.top),
        samples_(decompress(plane, {blocks.top, 0, blocks.rows, round_up(blocks.cols, 2)}, 1,
                            Decompression::kExact)) {
    // The Wiener filter sees black past the bottom and right edges.
    for (std::size_t r = 0; r < samples_.rows(); ++r) samples_(r, kMargin + width) = -128;
    if (height - top_ + kMargin < samples_.rows()) {
      std::fill_n(&samples_(height - top_ + kMargin, 0), samples_.cols(), -128.0F);
    }
  }
  const float* row(std::size_t y) const { return &samples_(y + kMargin - top_, kMargin); }

 private:
  std::size_t top_;
  Matrix<float> samples_;
};

struct LocalNoise {
  Vector deviation;  // of the top left sample of a 2x2 square from the square's mean
  Vector variance;
};

HWY_INLINE LocalNoise local_noise(const float* upper, const float* lower) {
  const Floats d;
  const Vector square[] = {hn::LoadU(d, upper), hn::LoadU(d, upper + 1), hn::LoadU(d, lower),
                           hn::LoadU(d, lower + 1)};
  const Vector quarter = hn::Set(d, 0.25F);
  const Vector mean =
      hn::Mul(hn::Add(hn::Add(square[0], square[1]), hn::Add(square[2], square[3])), quarter);
  Vector sum = hn::Zero(d);
#pragma GCC unroll 4
  for (const Vector& sample : square) {
    sum = hn::MulAdd(hn::Sub(sample, mean), hn::Sub(sample, mean), sum);
  }
  return {hn::Sub(square[0], mean), hn::Mul(sum, quarter)};
}

double sum_local_variances(const CoefficientPlane& plane, const Tile& blocks) {
  const Floats d;
  const Strip strip(plane, blocks);
  double total = 0;
  for (std::size_t y = 8 * blocks.top; y < 8 * (blocks.top + blocks.rows); ++y) {
    Vector sum = hn::Zero(d);
    for (std::size_t x = 0; x < strip.width; x += hn::Lanes(d)) {
      const Vector variance = local_noise(strip.row(y) + x, strip.row(y + 1) + x).variance;
      sum = hn::Add(sum, hn::IfThenElseZero(hn::FirstN(d, std::min(strip.width - x, hn::Lanes(d))),
                                            variance));
    }
    total += hn::GetLane(hn::SumOfLanes(d, sum));
  }
  return total;
}

// Writes row y of the Wiener residual from out[1], with its ends repeated.
HWY_INLINE void wiener_residual(const Strip& strip, std::size_t y, float noise, float* out) {
  const Floats d;
  const Vector floor = hn::Set(d, noise);
  for (std::size_t x = 0; x < strip.width; x += hn::Lanes(d)) {
    const LocalNoise local = local_noise(strip.row(y) + x, strip.row(y + 1) + x);
    const Vector gain = hn::Div(floor, hn::Max(local.variance, floor));
    hn::StoreU(hn::Mul(local.deviation, gain), d, out + 1 + x);
  }
  out[0] = out[1];
  out[strip.width + 1] = out[strip.width];
}

// Unscaled frequencies 1 and 2 of the 3-point DCT; their squares want 1/2 and 1/6.
HWY_INLINE Vector slope(Vector first, Vector last) { return hn::Sub(first, last); }
HWY_INLINE Vector bend(Vector first, Vector middle, Vector last) {
  return hn::Sub(hn::Add(first, last), hn::Add(middle, middle));
}

HWY_INLINE void sample_variances(const Matrix<float>& residual, std::size_t first_row,
                                 std::size_t width, float* out) {
  const Floats d;
  for (std::size_t x = 0; x < width; x += hn::Lanes(d)) {
    Vector slopes[3];
    Vector bends[3];
#pragma GCC unroll 3
    for (std::size_t r = 0; r < 3; ++r) {
      const float* row = &residual(first_row + r, x);
      slopes[r] = slope(hn::LoadU(d, row), hn::LoadU(d, row + 2));
      bends[r] = bend(hn::LoadU(d, row), hn::LoadU(d, row + 1), hn::LoadU(d, row + 2));
    }
    const Vector one_two = slope(bends[0], bends[2]);
    const Vector two_one = bend(slopes[0], slopes[1], slopes[2]);
    const Vector two_two = bend(bends[0], bends[1], bends[2]);
    const Vector mixed = hn::MulAdd(one_two, one_two, hn::Mul(two_one, two_one));
    hn::StoreU(hn::MulAdd(mixed, hn::Set(d, 1.0F / 36),
                          hn::Mul(hn::Mul(two_two, two_two), hn::Set(d, 1.0F / 108))),
               d, out + x);
  }
}

struct SquaredBasis {
  std::array<float, kBlockSize> by_frequency;
  std::array<float, kBlockSize> by_position;

  SquaredBasis() {
    for (std::size_t k = 0; k < kBlockSize; ++k) {
      by_frequency[k] = by_position[k % 8 * 8 + k / 8] =
          static_cast<float>(std::pow(dct_basis(k / 8, k % 8), 2));
    }
  }
};

void unsmoothed_information(const CoefficientPlane& plane, const Tile& blocks, float noise,
                            float* information) {
  static const SquaredBasis basis;
  const Floats d;
  std::array<float, kBlockSize> per_step{};
  for (std::size_t k = 0; k < kBlockSize; ++k) {
    per_step[k] = static_cast<float>(std::pow(plane.quant[k], -2));
  }
  const Strip strip(plane, blocks);
  Matrix<float> residual(10, strip.width + 32, 0);
  Matrix<float> variances(8, strip.width + 16);
  for (std::size_t row = blocks.top; row < blocks.top + blocks.rows; ++row) {
    for (std::size_t r = 0; r < residual.rows(); ++r) {
      const std::size_t y = std::clamp<std::size_t>(8 * row + r, 1, strip.height) - 1;
      wiener_residual(strip, y, noise, &residual(r, 0));
    }
    for (std::size_t r = 0; r < 8; ++r)
      sample_variances(residual, r, strip.width, &variances(r, 0));
    for (std::size_t col = 0; col < blocks.cols; ++col) {
      float* block = information + (row * blocks.cols + col) * kBlockSize;
      HWY_ALIGN float half_done[kBlockSize];
      multiply_blocks(basis.by_frequency.data(), &variances(0, 8 * col), variances.cols(),
                      half_done);
      multiply_blocks(half_done, basis.by_position.data(), 8, block);
      for (std::size_t k = 0; k < kBlockSize; k += hn::Lanes(d)) {
        const Vector variance =
            hn::Max(hn::Mul(hn::Load(d, block + k), hn::LoadU(d, &per_step[k])), hn::Set(d, 1e-5F));
        hn::Store(hn::Div(hn::Set(d, 1), hn::Mul(variance, variance)), d, block + k);
      }
    }
  }
}

void smooth_over_blocks(const float* information, std::size_t rows, std::size_t cols,
                        std::size_t row, float* smoothed) {
  constexpr float kWeights[3][3] = {{1, 3, 1}, {3, 4, 3}, {1, 3, 1}};
  const Floats d;
  for (std::size_t col = 0; col < cols; ++col) {
    for (std::size_t k = 0; k < kBlockSize; k += hn::Lanes(d)) {
      Vector sum = hn::Zero(d);
#pragma GCC unroll 9
      for (std::size_t n = 0; n < 9; ++n) {
        const std::size_t r = std::clamp<std::size_t>(row + n / 3, 1, rows) - 1;
        const std::size_t c = std::clamp<std::size_t>(col + n % 3, 1, cols) - 1;
        sum = hn::MulAdd(hn::Set(d, kWeights[n / 3][n % 3]),
                         hn::Load(d, information + (r * cols + c) * kBlockSize + k), sum);
      }
      hn::Store(sum, d, smoothed + (row * cols + col) * kBlockSize + k);
    }
  }
}

}  // namespace stegpool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stegpool {

HWY_EXPORT(sum_local_variances);
HWY_EXPORT(unsmoothed_information);
HWY_EXPORT(smooth_over_blocks);

Buffer<float> jmipod_fisher_information(const CoefficientPlane& plane) {
  const std::size_t rows = plane.whole_block_rows();
  const std::size_t cols = plane.whole_block_cols();
  Buffer<float> unsmoothed(rows * cols * kBlockSize);
  if (unsmoothed.empty()) return {};
  const std::vector<Tile> strips = tiles_of(rows, cols, 16, cols);

  std::vector<double> sums(strips.size());
  parallel_for(strips.size(), [&](std::size_t i) {
    sums[i] = HWY_DYNAMIC_DISPATCH(sum_local_variances)(plane, strips[i]);
  });
  const double mean =
      std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(unsmoothed.size());
  const float noise = std::max(static_cast<float>(mean), std::numeric_limits<float>::min());

  parallel_for(strips.size(), [&](std::size_t i) {
    HWY_DYNAMIC_DISPATCH(unsmoothed_information)(plane, strips[i], noise, unsmoothed.data());
  });
  Buffer<float> information(unsmoothed.size());
  parallel_for(rows, [&](std::size_t row) {
    HWY_DYNAMIC_DISPATCH(smooth_over_blocks)
    (unsmoothed.data(), rows, cols, row, information.data());
  });
  return information;
}

}  // namespace stegpool
#endif
