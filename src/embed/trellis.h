#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "stegpool/cost/costs.h"
#include "stegpool/embed/permutation.h"

namespace stegpool {

inline constexpr int kLowestTrellisHeight = 7;
inline constexpr int kDefaultTrellisHeight = 12;
inline constexpr int kHighestTrellisHeight = 14;

/// The share of CostProfile::capacity up to which embedding seldom needs a second key, however many
/// elements are wet. With few wet elements about twice as much fits.
inline constexpr double kSafeTrellisLoad = 1.0 / 3;

/// How a message is divided between the two lowest bits of the cover's values.
struct TrellisSplit {
  std::size_t upper_bits = 0;  ///< the first bits, carried by each value's second-lowest bit
  std::size_t lower_bits = 0;
};

/// A ternary syndrome-trellis code, in two binary layers, over a cover taken in a keyed order. It
/// does not encrypt. Messages hold one bit in each byte.
class TrellisCode {
 public:
  /// Each step of `height` doubles the time, and brings the distortion nearer to the simulator's.
  explicit TrellisCode(Permutation order, int height = kDefaultTrellisHeight);

  /// Changes `values` by +-1 so that they carry `message`, at nearly the least total cost. Returns
  /// the split, which the receiver needs; `upper_bits` sets it, and otherwise the best is chosen.
  /// If wet elements stand in the way, nothing is changed or returned: try another order.
  std::optional<TrellisSplit> embed(std::span<std::int16_t> values, const Costs& costs,
                                    ByteView message,
                                    std::optional<std::size_t> upper_bits = {}) const;

  /// Integer arithmetic alone, so the result is the same on every machine.
  Bytes extract(std::span<const std::int16_t> values, const TrellisSplit& split) const;

 private:
  Permutation order_;
  int height_;
};

}  // namespace stegpool
