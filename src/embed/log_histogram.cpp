#include "stegpool/embed/log_histogram.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <mutex>

#include "stegpool/core/parallel.h"

namespace stegpool {

std::vector<HistogramBin> log_histogram(std::span<const float> values, float limit) {
  // The upper half of a float's bits is its bin, and the lower half its place in the bin. One
  // integer holds a bin's count and its sum of places, so a value costs a single addition and the
  // result does not depend on the order.
  constexpr int kCountShift = 40;
  constexpr auto kLowest = std::bit_cast<std::int32_t>(0x1p-40F);
  constexpr std::size_t kFirstBin = kLowest >> 16;
  const auto excluded = std::bit_cast<std::int32_t>(limit);
  const std::size_t bins = (excluded >> 16) + 1 - kFirstBin;

  std::vector<std::uint64_t> counts(bins), places(bins);
  std::mutex merging;
  parallel_pieces(values.size(), std::size_t{1} << 19, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint64_t> packed(bins);
#pragma GCC unroll 4
    for (const float value : values.subspan(begin, end - begin)) {
      const std::int32_t bits = std::max(std::bit_cast<std::int32_t>(value), kLowest);
      if (bits >= excluded) continue;
      packed[(bits >> 16) - kFirstBin] += (std::uint64_t{1} << kCountShift) | (bits & 0xffff);
    }
    const std::lock_guard lock(merging);
    for (std::size_t bin = 0; bin < bins; ++bin) {
      counts[bin] += packed[bin] >> kCountShift;
      places[bin] += packed[bin] & ((std::uint64_t{1} << kCountShift) - 1);
    }
  });

  std::vector<HistogramBin> occupied;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    if (counts[bin] == 0) continue;
    const auto bits =
        static_cast<std::uint32_t>(((bin + kFirstBin) << 16) + places[bin] / counts[bin]);
    occupied.push_back({std::bit_cast<float>(bits), static_cast<float>(counts[bin])});
  }
  return occupied;
}

}  // namespace stegpool
