#include "stegpool/embed/trellis.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "stegpool/core/error.h"
#include "stegpool/core/parallel.h"
#include "stegpool/embed/cost_profile.h"
#include "stegpool/embed/trellis_layer.h"

namespace stegpool {
namespace {

constexpr std::size_t kTrellisPiece = 1 << 16;
constexpr int kUpperPlane = 1;
constexpr int kLowerPlane = 0;

/// Of the changes +1 and -1, one flips both low bits of a value and the other only the lowest.
int change_of_both_bits(int value) { return (value & 1) != 0 ? 1 : -1; }

/// ln(1 + exp(-cost)), on the scale of flip costs.
const std::array<FlipCost, kWetFlip + 1>& soft_plus_table() {
  static const auto table = [] {
    std::array<FlipCost, kWetFlip + 1> values{};
    for (FlipCost cost = 0; cost < kWetFlip; ++cost) {
      const float odds = std::exp(-static_cast<float>(cost) / kFlipCostScale);
      values[cost] = std::lround(kFlipCostScale * std::log1p(odds));
    }
    return values;
  }();
  return table;
}

/// The cover as its two layers see it, in the code's order.
struct LayeredCover {
  Buffer<std::uint8_t> low_bits;
  Buffer<FlipCost> upper_costs;
  Buffer<FlipCost> lower_costs;  ///< given that the upper bit stays
};

/// Calls `store(position, source[order[position]])`. The indices of a batch are found first, so
/// that its cache misses overlap.
template <class T, class Store>
void gather(std::span<const T> source, const Permutation& order, Store store) {
  parallel_pieces(source.size(), kTrellisPiece, [&](std::size_t begin, std::size_t end) {
    std::array<std::uint32_t, 256> indices{};
    for (std::size_t first = begin; first < end; first += indices.size()) {
      const std::size_t count = std::min(indices.size(), end - first);
      for (std::size_t i = 0; i < count; ++i) {
        indices[i] = order[first + i];
        __builtin_prefetch(&source[indices[i]]);
      }
      for (std::size_t i = 0; i < count; ++i) store(first + i, source[indices[i]]);
    }
  });
}

/// Each element's low bits and both flip costs in one word, so that permuting it costs one miss.
Buffer<std::uint32_t> packed_layers(std::span<const std::int16_t> values, const Costs& costs,
                                    double multiplier) {
  const auto scale = static_cast<float>(std::min(multiplier * kFlipCostScale, 1e30));
  const auto scaled = [scale](float cost) -> unsigned {
    const auto dry = static_cast<int>(std::min(float{kHighestFlipCost}, cost * scale + 0.5F));
    return std::max(dry, cost >= kWetCost ? int{kWetFlip} : 0);
  };
  const std::array<const float*, 2> by_parity = {costs.down().data(), costs.up().data()};
  const auto& soft_plus = soft_plus_table();
  Buffer<std::uint32_t> packed(values.size());
  parallel_pieces(values.size(), kTrellisPiece, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const unsigned low_bits = values[i] & 3;
      const unsigned both = scaled(by_parity[low_bits & 1][i]);
      const unsigned lower = scaled(by_parity[~low_bits & 1][i]);
      // The upper bit stays if the value does, and also if only its lowest bit flips.
      const unsigned upper =
          std::max(both, std::min<unsigned>(both + soft_plus[lower], kHighestFlipCost));
      packed[i] = upper << 16 | lower << 2 | low_bits;
    }
  });
  return packed;
}

LayeredCover layered_cover(std::span<const std::uint32_t> packed, const Permutation& order) {
  const std::size_t size = packed.size();
  LayeredCover cover{Buffer<std::uint8_t>(size), Buffer<FlipCost>(size), Buffer<FlipCost>(size)};
  gather(packed, order,
         [bits = cover.low_bits.data(), upper = cover.upper_costs.data(),
          lower = cover.lower_costs.data()](std::size_t position, std::uint32_t word) {
           bits[position] = word & 3;
           lower[position] = word >> 2 & kWetFlip;
           upper[position] = word >> 16;
         });
  return cover;
}

std::optional<std::vector<std::uint32_t>> flips_for(ByteView message, ByteView low_bits, int plane,
                                                    std::span<const FlipCost> costs, int height) {
  const TrellisLayer layer(low_bits.size(), message.size(), height);
  Bytes difference = layer.syndrome(low_bits, plane);
  std::ranges::transform(difference, message, difference.begin(), std::bit_xor<>());
  return layer.solve(costs, difference);
}

void require_cover_size(const char* what, std::size_t size, std::size_t expected) {
  if (size != expected) throw Error("the code has {} elements, but {} {}", expected, size, what);
}

}  // namespace

TrellisCode::TrellisCode(Permutation order, int height)
    : order_(std::move(order)), height_(height) {
  if (height < kLowestTrellisHeight || height > kHighestTrellisHeight) {
    throw UsageError("the trellis height must be from {} to {}, not {}", kLowestTrellisHeight,
                     kHighestTrellisHeight, height);
  }
}

std::optional<TrellisSplit> TrellisCode::embed(std::span<std::int16_t> values, const Costs& costs,
                                               ByteView message,
                                               std::optional<std::size_t> upper_bits) const {
  require_cover_size("values", values.size(), order_.size());
  require_cover_size("costs", costs.size(), order_.size());
  if (std::ranges::any_of(message, [](std::uint8_t bit) { return bit > 1; })) {
    throw Error("a message's bits must be 0 or 1");
  }
  if (message.empty()) return TrellisSplit{};
  const double multiplier =
      CostProfile(costs).carrying(static_cast<double>(message.size())).multiplier;
  LayeredCover cover = layered_cover(packed_layers(values, costs, multiplier), order_);
  if (!upper_bits) upper_bits = FlipCostCounts(cover.upper_costs).entropy();
  const std::size_t split = std::min(*upper_bits, message.size());

  const auto upper =
      flips_for(message.first(split), cover.low_bits, kUpperPlane, cover.upper_costs, height_);
  if (!upper) return std::nullopt;
  for (const std::uint32_t position : *upper) {
    cover.low_bits[position] ^= 3;
    cover.lower_costs[position] = kWetFlip;
  }
  const auto lower =
      flips_for(message.subspan(split), cover.low_bits, kLowerPlane, cover.lower_costs, height_);
  if (!lower) return std::nullopt;

  const auto apply = [&](const std::vector<std::uint32_t>& positions, int sign) {
    for (const std::uint32_t position : positions) {
      std::int16_t& value = values[order_[position]];
      value = static_cast<std::int16_t>(value + sign * change_of_both_bits(value));
    }
  };
  apply(*upper, 1);
  apply(*lower, -1);
  return TrellisSplit{split, message.size() - split};
}

Bytes TrellisCode::extract(std::span<const std::int16_t> values, const TrellisSplit& split) const {
  const std::size_t size = order_.size();
  require_cover_size("values", values.size(), size);
  if (std::max(split.upper_bits, split.lower_bits) > size) {
    throw Error("a layer of {} values cannot carry more than {} bits", size, size);
  }
  Buffer<std::uint8_t> low_bits(size);
  gather(values, order_, [bits = low_bits.data()](std::size_t position, std::int16_t value) {
    bits[position] = value & 3;
  });
  Bytes message = TrellisLayer(size, split.upper_bits, height_).syndrome(low_bits, kUpperPlane);
  const Bytes rest = TrellisLayer(size, split.lower_bits, height_).syndrome(low_bits, kLowerPlane);
  message.insert(message.end(), rest.begin(), rest.end());
  return message;
}

}  // namespace stegpool
