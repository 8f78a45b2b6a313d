// Each lane is one position of the patch. Residuals go straight from registers into counters that
// keep the lanes apart, since a lane's column fixes its class. No residual plane is ever stored.
#include "stegpool/features/gfr/residuals.h"
#include "stegpool/image/decompress.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stegpool/features/gfr/residuals_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stegpool::gfr::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
using Words = hn::Repartition<std::uint32_t, Floats>;
using Shorts = hn::Repartition<std::int16_t, Floats>;
using Octets = hn::Repartition<std::uint8_t, Floats>;

constexpr std::size_t kLanes = hn::MaxLanes(Floats());
// A run is as many vectors as the registers hold four sums for. They lie a multiple of 8 columns
// apart, so that a lane has the same class in all of them.
constexpr std::size_t kRun = kLanes == 16 ? 4 : 2;
constexpr std::size_t kVectorStride = std::max<std::size_t>(kLanes, 8);
constexpr std::size_t kRunColumns = kRun * kVectorStride;

using Run = Vector[kRun];

// In the order of FamilyWeights.
struct FoldedPatches {
  Run even[2][16];
  Run odd[2][16];
};

HWY_INLINE void fold(const float* samples, std::size_t stride, std::size_t valid_lanes,
                     std::size_t vector, FoldedPatches& folded) {
  const Floats d;
  const auto valid = hn::FirstN(d, valid_lanes);
  Vector even[2][4][4];
  for (std::size_t a = 0; a < 4; ++a) {
    const float* upper = samples + a * stride;
    const float* lower = samples + (7 - a) * stride;
#pragma GCC unroll 4
    for (std::size_t b = 0; b < 4; ++b) {
      const Vector top_left = hn::LoadU(d, upper + b);
      const Vector top_right = hn::LoadU(d, upper + 7 - b);
      const Vector bottom_left = hn::LoadU(d, lower + b);
      const Vector bottom_right = hn::LoadU(d, lower + 7 - b);
      const Vector top_even = hn::IfThenElseZero(valid, hn::Add(top_left, top_right));
      const Vector top_odd = hn::IfThenElseZero(valid, hn::Sub(top_left, top_right));
      const Vector bottom_even = hn::IfThenElseZero(valid, hn::Add(bottom_left, bottom_right));
      const Vector bottom_odd = hn::IfThenElseZero(valid, hn::Sub(bottom_left, bottom_right));
      even[0][a][b] = hn::Add(top_even, bottom_even);
      even[1][a][b] = hn::Sub(top_odd, bottom_odd);
      folded.odd[0][4 * a + b][vector] = hn::Add(top_odd, bottom_odd);
      folded.odd[1][4 * b + a][vector] = hn::Sub(top_even, bottom_even);
    }
  }
  for (std::size_t quadrant = 0; quadrant < 2; ++quadrant) {
#pragma GCC unroll 10
    for (std::size_t t = 0; t < kSums; ++t) {
      const Vector upper = even[quadrant][kUpperCells[t].row][kUpperCells[t].col];
      const Vector lower = even[quadrant][kUpperCells[t].col][kUpperCells[t].row];
      folded.even[quadrant][t][vector] = t < kDifferences ? hn::Add(upper, lower) : upper;
      if (t < kDifferences) folded.even[quadrant][kSums + t][vector] = hn::Sub(upper, lower);
    }
  }
}

// Counts in four-bit fields, two bins to a byte, and empties them before they can overflow.
class Counters {
 public:
  HWY_INLINE Counters() { clear_recent(); }

  // Counts a + b and a - b: the residuals of a filter and of its mirror image.
  HWY_INLINE void add(std::size_t histogram, const Run& a, const Run& b) {
    alignas(16) static constexpr std::uint8_t kFields[2][16] = {{1, 16}, {0, 0, 1, 16}};
    const Octets d;
#pragma GCC unroll 2
    for (std::size_t v = 0; v < kRun; v += 2) {
      const auto bins = hn::BitCast(
          d, hn::Or(bins_of(a[v], b[v]), hn::ShiftLeft<8>(bins_of(a[v + 1], b[v + 1]))));
#pragma GCC unroll 2
      for (std::size_t pair = 0; pair < 2; ++pair) {
        recent_[histogram][pair] = hn::Add(
            recent_[histogram][pair], hn::TableLookupBytes(hn::LoadDup128(d, kFields[pair]), bins));
      }
    }
  }

  HWY_INLINE void finish_run() {
    if (++runs_ == 15 / (kRun / 2)) flush();
  }

  HWY_NOINLINE void flush() {
    const Words d;
    for (std::size_t histogram = 0; histogram < kHistograms; ++histogram) {
#pragma GCC unroll 4
      for (std::size_t bin = 0; bin < kBins - 1; ++bin) {
        const auto fields = hn::BitCast(d, recent_[histogram][bin / 2]);
        const auto bytes =
            hn::And(bin % 2 == 0 ? fields : hn::ShiftRight<4>(fields), hn::Set(d, 0x0f0f0f0f));
        // The product's top byte is the sum of the four.
        const auto sum = hn::ShiftRight<24>(hn::Mul(bytes, hn::Set(d, 0x01010101)));
        std::uint32_t* total = &totals_((kBins - 1) * histogram + bin, 0);
        hn::StoreU(hn::Add(hn::LoadU(d, total), sum), d, total);
      }
    }
    clear_recent();
  }

  std::int32_t total(std::size_t histogram, std::size_t bin, std::size_t lane) const {
    return static_cast<std::int32_t>(totals_((kBins - 1) * histogram + bin, lane));
  }

 private:
  // The bins of a + b and a - b, in the two halves of each lane.
  static HWY_INLINE hn::Vec<Shorts> bins_of(Vector a, Vector b) {
    // Adding this leaves the nearest integer in a float's low bits.
    const Vector rounder = hn::Set(Floats(), 0x1.8p23F);
    const auto sum = hn::BitCast(Shorts(), hn::Add(hn::Add(a, b), rounder));
    const auto difference = hn::BitCast(Words(), hn::Add(hn::Sub(a, b), rounder));
    const auto both = hn::OddEven(hn::BitCast(Shorts(), hn::ShiftLeft<16>(difference)), sum);
    const hn::RebindToUnsigned<Shorts> du;
    return hn::BitCast(Shorts(), hn::Min(hn::BitCast(du, hn::Abs(both)), hn::Set(du, kBins - 1)));
  }

  HWY_INLINE void clear_recent() {
    for (auto& pairs : recent_) pairs[0] = pairs[1] = hn::Zero(Octets());
    runs_ = 0;
  }

  hn::Vec<Octets> recent_[kHistograms][2];
  std::size_t runs_ = 0;
  Matrix<std::uint32_t> totals_{kHistograms * (kBins - 1), kLanes, 0};
};

template <bool kFirst>
HWY_INLINE void accumulate(float weight, const Run& values, Run& sums) {
  const Vector factor = hn::Set(Floats(), weight);
#pragma GCC unroll 4
  for (std::size_t v = 0; v < kRun; ++v) {
    sums[v] = kFirst ? hn::Mul(factor, values[v]) : hn::MulAdd(factor, values[v], sums[v]);
  }
}

HWY_INLINE void count_even_family(const FamilyWeights& weights, const FoldedPatches& folded,
                                  std::size_t histogram, Counters& counters) {
  Run plain[2];
  Run transposed[2];
#pragma GCC unroll 2
  for (std::size_t q = 0; q < 2; ++q) {
    Run sums;
    Run differences;
    accumulate<true>(weights[q][0], folded.even[q][0], sums);
    accumulate<true>(weights[q][kSums], folded.even[q][kSums], differences);
#pragma GCC unroll 9
    for (std::size_t t = 1; t < kSums; ++t) {
      accumulate<false>(weights[q][t], folded.even[q][t], sums);
      if (t < kDifferences) {
        accumulate<false>(weights[q][kSums + t], folded.even[q][kSums + t], differences);
      }
    }
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kRun; ++v) {
      plain[q][v] = hn::Add(sums[v], differences[v]);
      transposed[q][v] = hn::Sub(sums[v], differences[v]);
    }
  }
  counters.add(histogram, plain[0], plain[1]);
  counters.add(histogram + 1, transposed[0], transposed[1]);
}

template <bool kFirst>
HWY_INLINE void accumulate_odd(const FamilyWeights& weights, const FoldedPatches& folded,
                               std::size_t t, Run (&plain)[2], Run (&transposed)[2]) {
  // Transposing a patch swaps its two odd quadrants.
#pragma GCC unroll 2
  for (std::size_t q = 0; q < 2; ++q) {
    accumulate<kFirst>(weights[q][t], folded.odd[q][t], plain[q]);
    accumulate<kFirst>(weights[1 - q][t], folded.odd[q][t], transposed[q]);
  }
}

HWY_INLINE void count_odd_family(const FamilyWeights& weights, const FoldedPatches& folded,
                                 std::size_t histogram, Counters& counters) {
  Run plain[2];
  Run transposed[2];
  accumulate_odd<true>(weights, folded, 0, plain, transposed);
  for (std::size_t t = 1; t < 16; ++t) accumulate_odd<false>(weights, folded, t, plain, transposed);
  counters.add(histogram, plain[0], plain[1]);
  counters.add(histogram + 1, transposed[0], transposed[1]);
}

HWY_NOINLINE void count_run(const FilterBank& bank, const FoldedPatches& folded,
                            Counters& counters) {
  for (std::size_t family = 0; family < kFamiliesPerPhase; ++family) {
    count_even_family(bank.even[family], folded, 2 * family, counters);
    count_odd_family(bank.odd[family], folded, 2 * (kFamiliesPerPhase + family), counters);
  }
  counters.finish_run();
}

// Counts the rows of one class. Vectors of fewer than 8 lanes take several offsets to do so.
void count_class(const Matrix<float>& samples, const Tile& positions, const FilterBank& bank,
                 std::size_t row_class, std::size_t offset, ResidualCounts& counts) {
  Counters counters;
  FoldedPatches folded;
  std::array<std::int32_t, kLanes> padding{};
  for (std::size_t row = 0; row < positions.rows; ++row) {
    if (position_class(row) != row_class) continue;
    for (std::size_t first = 0; first < positions.cols; first += kRunColumns) {
      for (std::size_t v = 0; v < kRun; ++v) {
        const std::size_t col = first + v * kVectorStride + offset;
        const std::size_t valid = std::min(kLanes, positions.cols - std::min(col, positions.cols));
        fold(&samples(row, col), samples.cols(), valid, v, folded);
        for (std::size_t lane = valid; lane < kLanes; ++lane) padding[lane] += 2;
      }
      count_run(bank, folded, counters);
    }
  }
  counters.flush();
  for (std::size_t histogram = 0; histogram < kHistograms; ++histogram) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      auto& bins = counts[(histogram * kClassesPerAxis + row_class) * kClassesPerAxis +
                          position_class(offset + lane)];
      for (std::size_t bin = 0; bin < bins.size(); ++bin) {
        bins[bin] += counters.total(histogram, bin, lane);
      }
      bins[0] -= padding[lane];  // lanes past the edge were zeroed
    }
  }
}

void count_tile(const CoefficientPlane& plane, const FilterBank& bank, const Tile& positions,
                ResidualCounts& counts) {
  const Tile blocks{positions.top / 8, positions.left / 8, divide_up(positions.rows + 7, 8),
                    round_up(positions.cols, kRunColumns) / 8 + 2};
  const Matrix<float> samples = decompress(plane, blocks, 0, Decompression::kExact);
  for (std::size_t row_class = 0; row_class < kClassesPerAxis; ++row_class) {
    for (std::size_t offset = 0; offset < kVectorStride; offset += kLanes) {
      count_class(samples, positions, bank, row_class, offset, counts);
    }
  }
}

}  // namespace stegpool::gfr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stegpool::gfr {

HWY_EXPORT(count_tile);

ResidualCounts count_residuals(const CoefficientPlane& plane, const FilterBank& bank,
                               const Tile& positions) {
  ResidualCounts counts(kHistograms * kClassesPerAxis * kClassesPerAxis);
  HWY_DYNAMIC_DISPATCH(count_tile)(plane, bank, positions, counts);
  return counts;
}

}  // namespace stegpool::gfr
#endif
