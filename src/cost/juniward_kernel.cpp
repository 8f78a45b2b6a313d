// A coefficient's cost adds up, over three wavelet bands, how much changing it moves each of the
// 23x23 wavelet coefficients around its block, relative to their size. The filters and the changes
// are all separable, so a tile flows through four one-dimensional passes, eight rows at a time:
// filter across, filter down and invert, weigh down, weigh across.
#include <array>
#include <cmath>
#include <cstring>

#include "stegpool/core/parallel.h"
#include "stegpool/cost/juniward.h"
#include "stegpool/image/decompress.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stegpool/cost/juniward_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stegpool::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;

constexpr std::size_t kTaps = 16;
constexpr std::size_t kReach = kTaps + 7;  // wavelet coefficients that a block's row touches
constexpr float kStabiliser = 1.0F / 64;
constexpr std::array<double, kTaps> kDaubechies8 = {
    -0.0544158422, 0.3128715909,  -0.6756307363, 0.5853546837,  0.0158291053,  -0.2840155430,
    -0.0004724846, 0.1287474266,  0.0173693010,  -0.0440882539, -0.0139810279, 0.0087460940,
    0.0048703530,  -0.0003917404, -0.0006754494, -0.0001174768};

struct Wavelet {
  float taps[kTaps];
  // How far a unit change of each frequency moves each wavelet coefficient.
  float impact[kReach][8];
  // The same for two neighbouring coefficients at a time, which fills the widest vectors.
  HWY_ALIGN float paired_impact[(kReach + 1) / 2][8][2] = {};

  explicit Wavelet(bool high_pass) {
    std::array<double, kTaps> exact = kDaubechies8;
    for (std::size_t k = 0; k < kTaps; ++k) {
      if (!high_pass) exact[k] = (k % 2 == 0 ? 1 : -1) * kDaubechies8[kTaps - 1 - k];
      taps[k] = static_cast<float>(exact[k]);
    }
    for (std::size_t s = 0; s < kReach; ++s) {
      for (std::size_t u = 0; u < 8; ++u) {
        double sum = 0;
        for (std::size_t a = 0; a < kTaps; ++a) {
          if (s + a >= 15 && s + a < kReach) sum += exact[a] * dct_basis(u, s + a - 15);
        }
        impact[s][u] = paired_impact[s / 2][u][s % 2] = static_cast<float>(std::abs(sum));
      }
    }
  }
};

// The last three groups of eight rows, which is all that the next pass down needs.
class RowRing {
 public:
  explicit RowRing(std::size_t width) : rows_(24, width) {}
  float* row(std::size_t index) { return &rows_(index % 24, 0); }
  std::array<const float*, kReach> rows_from(std::size_t first) {
    std::array<const float*, kReach> rows{};
    for (std::size_t s = 0; s < kReach; ++s) rows[s] = row(first + s);
    return rows;
  }

 private:
  Matrix<float> rows_;
};

HWY_INLINE void filter_across(const float* HWY_RESTRICT samples, std::size_t width,
                              const Wavelet& low, const Wavelet& high, float* HWY_RESTRICT low_out,
                              float* HWY_RESTRICT high_out) {
  const Floats d;
  for (std::size_t x = 0; x < width; x += hn::Lanes(d)) {
    Vector low_sum = hn::Zero(d);
    Vector high_sum = hn::Zero(d);
#pragma GCC unroll 16
    for (std::size_t k = 0; k < kTaps; ++k) {
      const Vector values = hn::LoadU(d, samples + x + k);
      low_sum = hn::MulAdd(hn::Set(d, low.taps[k]), values, low_sum);
      high_sum = hn::MulAdd(hn::Set(d, high.taps[k]), values, high_sum);
    }
    hn::Store(low_sum, d, low_out + x);
    hn::Store(high_sum, d, high_out + x);
  }
}

HWY_NOINLINE void filter_down_and_invert(RowRing& source, std::size_t first, std::size_t width,
                                         const Wavelet& wavelet, RowRing& band) {
  const Floats d;
  const auto rows = source.rows_from(first);
  float* HWY_RESTRICT out = band.row(first);
  for (std::size_t x = 0; x < width; x += hn::Lanes(d)) {
    Vector sums[8];
    Vector window[8];
#pragma GCC unroll 8
    for (std::size_t r = 0; r < 8; ++r) {
      sums[r] = hn::Zero(d);
      window[r] = hn::Load(d, rows[r] + x);
    }
#pragma GCC unroll 16
    for (std::size_t k = 0; k < kTaps; ++k) {
      const Vector tap = hn::Set(d, wavelet.taps[k]);
#pragma GCC unroll 8
      for (std::size_t r = 0; r < 8; ++r) sums[r] = hn::MulAdd(tap, window[(k + r) % 8], sums[r]);
      if (k + 8 < kReach) window[k % 8] = hn::Load(d, rows[k + 8] + x);
    }
#pragma GCC unroll 8
    for (std::size_t r = 0; r < 8; ++r) {
      const Vector size = hn::Add(hn::Abs(sums[r]), hn::Set(d, kStabiliser));
      hn::Store(hn::Div(hn::Set(d, 1), size), d, out + r * width + x);
    }
  }
}

// Row u of `weighed` gets what frequency u does to the band's 23 rows from `first`.
HWY_NOINLINE void weigh_down(RowRing& band, std::size_t first, const Wavelet& wavelet,
                             bool accumulate, Matrix<float>& weighed) {
  const Floats d;
  const auto rows = band.rows_from(first);
  const std::size_t width = weighed.cols();
  float* HWY_RESTRICT out = weighed.data();
  for (std::size_t x = 0; x < width; x += hn::Lanes(d)) {
    Vector sums[8];
#pragma GCC unroll 8
    for (std::size_t u = 0; u < 8; ++u) {
      sums[u] = accumulate ? hn::Load(d, out + u * width + x) : hn::Zero(d);
    }
    for (std::size_t s = 0; s < kReach; ++s) {
      const Vector values = hn::Load(d, rows[s] + x);
#pragma GCC unroll 8
      for (std::size_t u = 0; u < 8; ++u) {
        sums[u] = hn::MulAdd(hn::Set(d, wavelet.impact[s][u]), values, sums[u]);
      }
    }
#pragma GCC unroll 8
    for (std::size_t u = 0; u < 8; ++u) hn::Store(sums[u], d, out + u * width + x);
  }
}

HWY_INLINE Vector repeat_pair(const float* pair) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, pair, sizeof bits);
  return hn::BitCast(Floats(), hn::Set(hn::Repartition<std::uint64_t, Floats>(), bits));
}

HWY_INLINE void weigh_across(const std::array<Matrix<float>, 2>& weighed, std::size_t col,
                             const std::array<Wavelet, 2>& wavelets, const float* steps,
                             float* HWY_RESTRICT block) {
  const Floats d;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t width = weighed[0].cols();
  HWY_ALIGN float halves[2 * kBlockSize];  // [u][v][even or odd column]
  for (std::size_t part = 0; part < 16; part += lanes) {
    Vector sums[8];
#pragma GCC unroll 8
    for (Vector& sum : sums) sum = hn::Zero(d);
    for (std::size_t f = 0; f < 2; ++f) {
      for (std::size_t t = 0; t < kReach; t += 2) {
        const Vector impact = hn::Load(d, &wavelets[f].paired_impact[t / 2][part / 2][0]);
        const float* pairs = weighed[f].data() + 8 * col + t;
#pragma GCC unroll 8
        for (std::size_t u = 0; u < 8; ++u) {
          sums[u] = hn::MulAdd(repeat_pair(pairs + u * width), impact, sums[u]);
        }
      }
    }
#pragma GCC unroll 8
    for (std::size_t u = 0; u < 8; ++u) hn::Store(sums[u], d, halves + 16 * u + part);
  }
  for (std::size_t k = 0; k < kBlockSize; k += lanes) {
    const Vector lower = hn::Load(d, halves + 2 * k);
    const Vector upper = hn::Load(d, halves + 2 * k + lanes);
    const Vector sum = hn::Add(hn::ConcatEven(d, upper, lower), hn::ConcatOdd(d, upper, lower));
    hn::Store(hn::Mul(sum, hn::LoadU(d, steps + k)), d, block + k);
  }
}

void juniward_tile(const CoefficientPlane& plane, const Tile& tile, std::size_t shift,
                   float* costs) {
  static const std::array<Wavelet, 2> wavelets = {Wavelet(false), Wavelet(true)};
  const auto& [low, high] = wavelets;
  std::array<float, kBlockSize> steps{};
  std::copy(plane.quant.begin(), plane.quant.end(), steps.begin());

  // The passes run over whole vectors and whole groups of rows, so they read a little further.
  const std::size_t width = round_up(8 * tile.cols + kTaps, 16);
  const Matrix<float> samples = decompress(plane, {tile.top, tile.left, tile.rows + 1, width / 8},
                                           2, Decompression::kLibjpeg);
  RowRing low_across(width), high_across(width);
  RowRing low_high(width), high_low(width), high_high(width);
  std::array<Matrix<float>, 2> weighed = {Matrix<float>(8, width), Matrix<float>(8, width)};

  for (std::size_t group = 0; group < tile.rows + 4; ++group) {
    for (std::size_t row = 8 * group; row < 8 * group + 8; ++row) {
      filter_across(&samples(row + 1 + shift, 1 + shift), width, low, high, low_across.row(row),
                    high_across.row(row));
    }
    if (group < 2) continue;
    filter_down_and_invert(high_across, 8 * (group - 2), width, low, low_high);
    filter_down_and_invert(high_across, 8 * (group - 2), width, high, high_high);
    filter_down_and_invert(low_across, 8 * (group - 2), width, high, high_low);
    if (group < 4) continue;
    const std::size_t block_row = group - 4;
    weigh_down(high_low, 8 * block_row, high, false, weighed[0]);
    weigh_down(low_high, 8 * block_row, low, false, weighed[1]);
    weigh_down(high_high, 8 * block_row, high, true, weighed[1]);
    for (std::size_t col = 0; col < tile.cols; ++col) {
      weigh_across(weighed, col, wavelets, steps.data(),
                   costs + plane.block_offset(tile.top + block_row, tile.left + col));
    }
  }
}

}  // namespace stegpool::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stegpool {
namespace {

HWY_EXPORT(juniward_tile);

Buffer<float> juniward(const CoefficientPlane& plane, std::size_t shift) {
  Buffer<float> costs(plane.coefficients.size());
  const std::vector<Tile> tiles = tiles_of(plane.block_rows(), plane.block_cols(), 32, 64);
  parallel_for(tiles.size(), [&](std::size_t i) {
    HWY_DYNAMIC_DISPATCH(juniward_tile)(plane, tiles[i], shift, costs.data());
  });
  return costs;
}

}  // namespace

Buffer<float> juniward_costs(const CoefficientPlane& plane) { return juniward(plane, 1); }
Buffer<float> juniward_centred_costs(const CoefficientPlane& plane) { return juniward(plane, 0); }

}  // namespace stegpool
#endif
