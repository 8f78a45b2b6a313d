#include "stegpool/core/digest.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace stegpool {

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

Digest digest_of(std::span<const std::byte> bytes, const Digest& after) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), after.low);
  return {.high = hash.high64 ^ after.high, .low = hash.low64};
}

}  // namespace stegpool
