#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace stegpool {

/// 128 bits that identify content (XXH3). Fast, stable between releases, and not cryptographic.
struct Digest {
  std::uint64_t high = 0;
  std::uint64_t low = 0;
  std::string hex() const;
  auto operator<=>(const Digest&) const = default;
};

/// Passing one digest as `after` of the next identifies a sequence of parts.
Digest digest_of(std::span<const std::byte> bytes, const Digest& after = {});
inline Digest digest_of(std::string_view text, const Digest& after = {}) {
  return digest_of(std::as_bytes(std::span(text)), after);
}

}  // namespace stegpool
