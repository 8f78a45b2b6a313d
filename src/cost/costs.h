#pragma once

#include <cstdint>
#include <span>

#include "stegpool/core/buffer.h"

namespace stegpool {

/// The cost of a change that must never be made. Anything at or above it is wet.
inline constexpr float kWetCost = 1e13F;

/// What it costs to move each element of a cover up or down by one, in the cover's own layout.
class Costs {
 public:
  Costs() = default;
  /// The same cost in both directions. Costs are not negative, and not NaN.
  explicit Costs(Buffer<float> both) : up_(std::move(both)) {}
  Costs(Buffer<float> up, Buffer<float> down);

  std::size_t size() const { return up_.size(); }
  std::span<const float> up() const { return up_; }
  std::span<const float> down() const { return down_.empty() ? up_ : down_; }

  /// Makes wet each change that would take a value above `highest` or below `lowest`.
  void keep_within(std::span<const std::int16_t> values, int lowest, int highest);
  /// Makes both changes of one element wet.
  void forbid(std::size_t index) {
    up_[index] = kWetCost;
    if (!down_.empty()) down_[index] = kWetCost;
  }

  void make_wet(std::size_t begin, std::size_t end);

  /// One cost for each element. A value at its limit can still move the other way.
  Buffer<float> cheaper_direction() &&;

 private:
  Buffer<float> up_;
  Buffer<float> down_;  ///< empty while it equals up_, which saves a plane of memory
};

}  // namespace stegpool
