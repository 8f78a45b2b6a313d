#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace stegpool {

/// What rates are measured against, for one image or summed over a bag.
struct CoverSize {
  std::uint64_t elements = 0;    ///< coefficients of whole blocks, or pixel samples
  std::uint64_t nonzero_ac = 0;  ///< 0 for pixel images

  CoverSize& operator+=(const CoverSize& other) {
    elements += other.elements;
    nonzero_ac += other.nonzero_ac;
    return *this;
  }
};

/// An amount of hidden data: a rate, or an absolute size.
struct Payload {
  enum class Unit { kBpnzac, kBpc, kBpp, kBits };
  double amount = 0;
  Unit unit = Unit::kBits;

  /// Reads "0.4bpnzac", "0.1bpc", "0.2bpp", "800bits", "100B", "2kB", "2KiB", "1MB" or "1MiB".
  /// A number without a unit is a UsageError.
  static Payload parse(std::string_view text);

  bool is_rate() const { return unit != Unit::kBits; }
  double bits(const CoverSize& cover) const;
  /// Text that `parse` reads back to the same payload.
  std::string text() const;
};

/// "812 bytes", "12.3 kB", "4.56 MB".
std::string readable_size(double bytes);

}  // namespace stegpool
