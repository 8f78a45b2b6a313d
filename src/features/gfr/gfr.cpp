#include "stegpool/features/gfr/gfr.h"

#include <cassert>
#include <mutex>

#include "stegpool/core/error.h"
#include "stegpool/core/parallel.h"
#include "stegpool/features/gfr/residuals.h"

namespace stegpool {
namespace gfr {
namespace {

constexpr std::size_t kOrientations = 17;
constexpr std::size_t kClasses = kClassesPerAxis * kClassesPerAxis;
constexpr std::size_t kSmallestSide = 7 + kClassesPerAxis;

ResidualCounts count_all_residuals(const CoefficientPlane& plane) {
  const FilterBank bank = filter_bank(plane.quant);
  const std::vector<Tile> tiles = tiles_of(plane.height - 7, plane.width - 7, 256, 512);
  ResidualCounts total(kHistograms * kClasses);
  std::mutex merging;
  parallel_for(tiles.size(), [&](std::size_t i) {
    const ResidualCounts counts = count_residuals(plane, bank, tiles[i]);
    const std::lock_guard lock(merging);
    for (std::size_t cell = 0; cell < total.size(); ++cell) {
      for (std::size_t bin = 0; bin < kBins - 1; ++bin) total[cell][bin] += counts[cell][bin];
    }
  });
  return total;
}

std::array<std::int64_t, kClassesPerAxis> positions_by_class(std::size_t side) {
  std::array<std::int64_t, kClassesPerAxis> positions{};
  for (std::size_t i = 0; i + 7 < side; ++i) ++positions[position_class(i)];
  return positions;
}

void normalise(const CoefficientPlane& plane, const ResidualCounts& counts, float* feature) {
  const auto rows = positions_by_class(plane.height);
  const auto cols = positions_by_class(plane.width);
  for (std::size_t band = 0; band < 2 * kScales; ++band) {
    for (std::size_t k = 0; k < kOrientations; ++k) {
      const bool transposed = k >= kFamiliesPerScale;
      const std::size_t family = band * kFamiliesPerScale + (transposed ? 16 - k : k);
      const std::size_t histogram = 2 * family + (transposed ? 1 : 0);
      for (std::size_t c = 0; c < kClasses; ++c) {
        const std::int64_t all = 2 * rows[c / kClassesPerAxis] * cols[c % kClassesPerAxis];
        std::int64_t rest = all;
        for (const std::int32_t count : counts[histogram * kClasses + c]) {
          *feature++ = static_cast<float>(count) / static_cast<float>(all);
          rest -= count;
        }
        *feature++ = static_cast<float>(rest) / static_cast<float>(all);
      }
    }
  }
}

}  // namespace
}  // namespace gfr

void extract_gfr(const CoefficientPlane& plane, std::span<float> features) {
  assert(features.size() == kGfrSize);
  if (std::min(plane.width, plane.height) < gfr::kSmallestSide) {
    throw Error("at {0}x{1}, the image is too small for GFR features, which need {2}x{2}",
                plane.width, plane.height, gfr::kSmallestSide);
  }
  gfr::normalise(plane, gfr::count_all_residuals(plane), features.data());
}

}  // namespace stegpool
