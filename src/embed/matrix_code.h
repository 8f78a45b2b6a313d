#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "stegpool/core/buffer.h"

namespace stegpool {

/// Matrix coding with the binary Hamming code (Crandall 1998, Westfeld 2001): each group of
/// 2^k - 1 lowest bits carries k message bits as the XOR of the 1-based positions that hold a 1, at
/// the price of at most one change. At k = 1 it is LSB substitution.
///
/// `carriers` are the low bytes of a cover's samples, in the order that they are used. Only their
/// lowest bits are read and changed. Message bits are taken from the low end of each byte.
class MatrixCoder {
 public:
  virtual ~MatrixCoder() = default;

  std::size_t k() const { return k_; }
  std::size_t group_size() const { return (std::size_t{1} << k_) - 1; }
  std::size_t carriers_for(std::size_t bytes) const {
    return divide_up(8 * bytes, k_) * group_size();
  }
  /// The bytes that fit.
  std::size_t capacity(std::size_t carriers) const { return carriers / group_size() * k_ / 8; }

  /// Uses the first `carriers_for(message.size())` carriers; an Error if there are fewer.
  void embed(ByteView message, std::span<std::uint8_t> carriers) const;
  Bytes extract(ByteView carriers, std::size_t bytes) const;

 protected:
  explicit MatrixCoder(std::size_t k);

  /// Both take whole groups, and one message bit in each byte of `bits`.
  virtual void embed_groups(ByteView bits, std::span<std::uint8_t> carriers) const = 0;
  virtual void extract_groups(ByteView carriers, std::span<std::uint8_t> bits) const = 0;

 private:
  template <class Job>
  void for_each_piece(std::size_t bytes, std::size_t carriers, const Job& job) const;

  std::size_t k_;
};

inline constexpr std::size_t kMaxMatrixK = 16;

/// The algorithm itself. NetworkCoder gives the same bytes by inference.
class DirectCoder final : public MatrixCoder {
 public:
  /// A UsageError unless k is 1 to kMaxMatrixK.
  explicit DirectCoder(std::size_t k) : MatrixCoder(k) {}

 private:
  void embed_groups(ByteView bits, std::span<std::uint8_t> carriers) const override;
  void extract_groups(ByteView carriers, std::span<std::uint8_t> bits) const override;
};

}  // namespace stegpool
