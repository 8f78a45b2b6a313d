#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stegpool {

/// A function from bits to bits, written out. Input i is bit i of a case's number.
struct TruthTable {
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  std::vector<std::uint16_t> answers;  ///< one for each case
};

/// What networks learn to do: `groups` groups of matrix coding side by side. Only LSB substitution
/// (k = 1) has more than one, as in the layers with several outputs of Wu et al.
struct CodeTask {
  static constexpr std::size_t kMaxK = 4;
  static constexpr std::size_t kMaxGroups = 8;

  std::size_t k = 1;
  std::size_t groups = 1;

  /// "lsb", "matrix-2", "matrix-3" or "matrix-4"; a UsageError for other names or too many groups.
  static CodeTask named(std::string_view name, std::size_t groups = 1);
  std::string name() const;

  std::size_t cover_bits() const { return groups * ((std::size_t{1} << k) - 1); }
  std::size_t message_bits() const { return groups * k; }

  /// Stego bits -> message bits.
  TruthTable extraction() const;
  /// Cover bits, then message bits -> stego bits.
  TruthTable embedding() const;
  /// Embedding in stages starts with extraction. Then: the bits that the cover carries already,
  /// and the message bits -> the place to change.
  TruthTable placing() const;
  /// Cover bits, then the place to change -> stego bits.
  TruthTable flipping() const;
};

}  // namespace stegpool
