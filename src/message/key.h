#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "stegpool/core/buffer.h"

namespace stegpool {

using Nonce = std::array<std::uint8_t, 12>;
inline constexpr std::size_t kTagBytes = 16;

/// Fills `bytes` from the operating system's generator.
void secure_random(std::span<std::uint8_t> bytes);

/// All the cryptography of a hidden message; docs/format.md specifies it.
class Key {
 public:
  /// Each use of the key stream has a number, so that no two share any of it.
  enum class Use : std::uint8_t { kSeal, kHeaderMask, kHeaderOrder, kBodyOrder };

  /// Argon2id: slow on purpose, so derive a key once for a whole run.
  explicit Key(std::string_view passphrase);
  /// A key that is already 32 uniformly random bytes.
  explicit Key(const std::array<std::uint8_t, 32>& bytes);
  Key(const Key&) = default;
  Key& operator=(const Key&) = default;
  ~Key();

  /// XORs `bytes` with the key stream.
  void mask(std::span<std::uint8_t> bytes, Use use, const Nonce& nonce,
            std::uint8_t retry = 0) const;

  /// The ciphertext and its tag, which also vouches for `context`.
  Bytes seal(ByteView plain, ByteView context, const Nonce& nonce) const;
  /// Nothing if the key is wrong, or a bit of either input changed.
  std::optional<Bytes> open(ByteView sealed, ByteView context, const Nonce& nonce) const;

 private:
  std::array<std::uint8_t, 32> bytes_{};
};

}  // namespace stegpool
