#include <algorithm>
#include <cmath>
#include <numbers>

#include "stegpool/image/decompress.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stegpool/image/decompress_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "stegpool/image/block_transform-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stegpool::HWY_NAMESPACE {

// libjpeg's integer transform rounds only after each of its two passes, so each pass is a product
// with this matrix, [frequency][position]: its 13-bit constants as its butterflies add them up.
// Arithmetic is unsigned so that a damaged file's huge coefficients wrap, as they do in libjpeg.
constexpr std::array<std::int32_t, 32> kLibjpegHalfBasis = {
    8192,   8192, 8192,  8192,   11363, 9633,  6437,  2260,  10703, 4433,  -4433,
    -10703, 9633, -2259, -11362, -6436, 8192,  -8192, -8192, 8192,  6437,  -11362,
    2261,   9633, 4433,  -10704, 10704, -4433, 2260,  -6436, 9633,  -11363};

template <class T>
struct InverseBasis {
  std::array<T, kBlockSize> by_frequency;  // [frequency][position]
  std::array<T, kBlockSize> by_position;   // its transpose

  InverseBasis() {
    for (std::size_t u = 0; u < 8; ++u) {
      for (std::size_t a = 0; a < 8; ++a)
        by_frequency[8 * u + a] = by_position[8 * a + u] = at(u, a);
    }
  }
  static T at(std::size_t u, std::size_t a) {
    if (std::is_floating_point_v<T>) return static_cast<T>(dct_basis(u, a));
    const int sign = a >= 4 && u % 2 == 1 ? -1 : 1;
    return static_cast<T>(sign * kLibjpegHalfBasis[4 * u + std::min(a, 7 - a)]);
  }
};

template <class T>
HWY_INLINE void dequantise(const std::int16_t* block, const QuantTable& quant, T* values) {
  const hn::ScalableTag<std::int32_t> d;
  const hn::Rebind<T, decltype(d)> dt;
  for (std::size_t k = 0; k < kBlockSize; k += hn::Lanes(d)) {
    const auto product =
        hn::Mul(hn::PromoteTo(d, hn::LoadU(hn::Rebind<std::int16_t, decltype(d)>(), block + k)),
                hn::PromoteTo(d, hn::LoadU(hn::Rebind<std::uint16_t, decltype(d)>(), &quant[k])));
    if constexpr (std::is_floating_point_v<T>) {
      hn::Store(hn::ConvertTo(dt, product), dt, values + k);
    } else {
      hn::Store(hn::BitCast(dt, product), dt, values + k);
    }
  }
}

template <int kBits>
HWY_INLINE auto load_descaled(const std::uint32_t* values) {
  const BlockRowTag<std::uint32_t> d;
  const auto rounded = hn::Add(hn::Load(d, values), hn::Set(d, 1U << (kBits - 1)));
  return hn::ShiftRight<kBits>(hn::BitCast(BlockRowTag<std::int32_t>(), rounded));
}

template <class T>
HWY_INLINE void decompress_blocks(const std::int16_t* blocks, std::size_t count,
                                  const QuantTable& quant, float* out, std::size_t stride) {
  constexpr bool kExact = std::is_floating_point_v<T>;
  static const InverseBasis<T> basis;
  const BlockRowTag<T> d;
  const BlockRowTag<float> df;
  HWY_ALIGN T values[kBlockSize];
  HWY_ALIGN T half_done[kBlockSize];
  for (std::size_t block = 0; block < count; ++block) {
    dequantise(blocks + block * kBlockSize, quant, values);
    multiply_blocks(basis.by_position.data(), values, 8, half_done);
    if constexpr (!kExact) {
      for (std::size_t k = 0; k < kBlockSize; k += hn::Lanes(d)) {
        hn::Store(hn::BitCast(d, load_descaled<11>(half_done + k)), d, half_done + k);
      }
    }
    multiply_blocks(half_done, basis.by_frequency.data(), 8, values);
    for (std::size_t k = 0; k < kBlockSize; k += hn::Lanes(d)) {
      float* target = out + k / 8 * stride + 8 * block + k % 8;
      if constexpr (kExact) {
        hn::StoreU(hn::Load(d, values + k), df, target);
      } else {
        const auto sample = hn::ConvertTo(df, load_descaled<18>(values + k));
        hn::StoreU(hn::Clamp(sample, hn::Set(df, -128), hn::Set(df, 127)), df, target);
      }
    }
  }
}

void decompress_row(const std::int16_t* blocks, std::size_t count, const QuantTable& quant,
                    Decompression kind, float* out, std::size_t stride) {
  if (kind == Decompression::kExact) {
    decompress_blocks<float>(blocks, count, quant, out, stride);
  } else {
    decompress_blocks<std::uint32_t>(blocks, count, quant, out, stride);
  }
}

}  // namespace stegpool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stegpool {
namespace {

// One axis of the window, in samples from the window's start.
struct WindowAxis {
  std::ptrdiff_t origin;  // the image's position of the window's first sample
  std::ptrdiff_t extent;  // of the image
  std::size_t begin;      // of the part that lies in the image
  std::size_t end;

  WindowAxis(std::size_t first_block, std::size_t margin, std::size_t length, std::size_t image)
      : origin(8 * static_cast<std::ptrdiff_t>(first_block - margin)),
        extent(static_cast<std::ptrdiff_t>(image)),
        begin(std::max<std::ptrdiff_t>(-origin, 0)),
        end(std::min<std::size_t>(length, extent - origin)) {}

  std::size_t block_at(std::size_t position) const { return (position + origin) / 8; }

  // Padding far past the edge would mirror to outside the window; any sample will do there.
  std::size_t mirrored(std::size_t position) const {
    const std::ptrdiff_t period = 2 * extent;
    const std::ptrdiff_t turn =
        ((static_cast<std::ptrdiff_t>(position) + origin) % period + period) % period;
    const std::ptrdiff_t source = std::min(turn, period - 1 - turn) - origin;
    return std::clamp<std::size_t>(std::max<std::ptrdiff_t>(source, 0), begin, end - 1);
  }
};

void mirror_borders(const WindowAxis& down, const WindowAxis& across, Matrix<float>& samples) {
  for (std::size_t col = 0; col < samples.cols(); ++col) {
    if (col >= across.begin && col < across.end) continue;
    const std::size_t source = across.mirrored(col);
    for (std::size_t row = down.begin; row < down.end; ++row) {
      samples(row, col) = samples(row, source);
    }
  }
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    if (row >= down.begin && row < down.end) continue;
    std::copy_n(&samples(down.mirrored(row), 0), samples.cols(), &samples(row, 0));
  }
}

}  // namespace

HWY_EXPORT(decompress_row);

double dct_basis(std::size_t u, std::size_t a) {
  const double angle = std::numbers::pi * static_cast<double>(u * (2 * a + 1)) / 16;
  return u == 0 ? std::sqrt(0.125) : 0.5 * std::cos(angle);
}

Matrix<float> decompress(const CoefficientPlane& plane, const Tile& blocks, std::size_t margin,
                         Decompression kind) {
  Matrix<float> samples(8 * (blocks.rows + 2 * margin), 8 * (blocks.cols + 2 * margin));
  const WindowAxis down(blocks.top, margin, samples.rows(), plane.height);
  const WindowAxis across(blocks.left, margin, samples.cols(), plane.width);
  for (std::size_t row = down.begin; row < down.end; row += 8) {
    const std::size_t first = plane.block_offset(down.block_at(row), across.block_at(across.begin));
    HWY_DYNAMIC_DISPATCH(decompress_row)
    (&plane.coefficients[first], divide_up(across.end - across.begin, 8), plane.quant, kind,
     &samples(row, across.begin), samples.cols());
  }
  mirror_borders(down, across, samples);
  return samples;
}

}  // namespace stegpool
#endif
