#pragma once

// Huffman coding of one scan. libjpeg's encoder cannot be used for a faithful copy: it makes up its
// own filler blocks and padding, and gives each progressive scan tables of its own.

#include <span>

#include "stegpool/image/jpeg.h"
#include "stegpool/image/jpeg_huffman.h"
#include "stegpool/image/jpeg_layout.h"

namespace stegpool {

struct ScanJob {
  const Jpeg& image;
  const JpegScan& scan;
  /// Whether the AC table can have codes for runs of empty blocks.
  bool joins_empty_blocks = false;
};

/// Adds to `counts`, which has an entry for each of the layout's tables.
void count_scan_symbols(const ScanJob& job, std::span<SymbolCounts> counts);

/// `codes` must have every symbol that the scan needs.
Bytes encode_scan(const ScanJob& job, std::span<const HuffmanCodes> codes);

}  // namespace stegpool
