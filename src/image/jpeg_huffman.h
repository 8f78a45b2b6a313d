#pragma once

#include <array>
#include <cstdint>

#include "stegpool/core/buffer.h"

namespace stegpool {

// A table is given as a file holds it: how many codes have each length from 1 to 16, then the
// symbols in the order of their codes.

struct HuffmanCode {
  std::uint16_t bits = 0;
  std::uint16_t length = 0;  ///< 0 for a symbol that the table lacks
};
using HuffmanCodes = std::array<HuffmanCode, 256>;
using SymbolCounts = std::array<std::uint64_t, 256>;

HuffmanCodes huffman_codes(ByteView table);

/// Annex K.2 of the standard, with ties broken as libjpeg breaks them.
Bytes optimal_huffman_table(const SymbolCounts& counts);

}  // namespace stegpool
