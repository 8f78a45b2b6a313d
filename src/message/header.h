#pragma once

#include <cstdint>
#include <optional>

#include "stegpool/message/key.h"

namespace stegpool {

inline constexpr std::uint64_t kFormatVersion = 1;
inline constexpr std::size_t kHeaderBytes = 38;
/// All that an image carries beside its part of the message.
inline constexpr std::size_t kFramingBytes = kHeaderBytes + kTagBytes;
inline constexpr std::size_t kMessageIdBytes = 6;
inline constexpr std::size_t kMostParts = (std::size_t{1} << 24) - 1;
inline constexpr std::size_t kLongestPart = (std::size_t{1} << 24) - 1;

/// Which part of which message an image carries, and how to find its body.
struct Header {
  Nonce nonce{};
  std::uint64_t version = kFormatVersion;
  std::uint64_t message = 0;
  std::uint64_t part = 0;  ///< from 0
  std::uint64_t parts = 0;
  std::uint64_t length = 0;      ///< of the part, in bytes
  std::uint64_t group_bits = 0;  ///< k of the matrix code, or 0 for the trellis code
  std::uint64_t upper_bits = 0;  ///< see TrellisSplit
  std::uint64_t retry = 0;

  /// The fields that the body's tag vouches for: from `version` to `length`.
  Bytes identity() const;
  /// kHeaderBytes that look random without the key.
  Bytes encrypt(const Key& key) const;
  /// Nothing, but for a chance of 2^-32, unless this key wrote the bytes.
  static std::optional<Header> decrypt(ByteView bytes, const Key& key);

  bool operator==(const Header&) const = default;
};

}  // namespace stegpool
