#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "stegpool/core/buffer.h"

namespace stegpool {

/// Positions in a file: from `begin` up to, but not including, `end`.
struct ByteRange {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t size() const { return end - begin; }
  ByteView in(ByteView file) const { return file.subspan(begin, size()); }
};

struct FrameComponent {
  int id = 0;
  std::size_t blocks_across = 1;  ///< the sampling factors
  std::size_t blocks_down = 1;
};

/// Where a Huffman table is defined. `range` is empty for the standard tables that Motion JPEG
/// frames leave out.
struct TableDefinition {
  bool is_ac = false;
  int slot = 0;
  ByteRange range;                 ///< the 16 counts and the symbols
  std::size_t segment_length = 0;  ///< the position of its segment's length field
};

struct ScanComponent {
  std::size_t index = 0;     ///< in JpegLayout::components
  std::size_t dc_table = 0;  ///< in JpegLayout::tables
  std::size_t ac_table = 0;
};

struct JpegScan {
  std::vector<ScanComponent> components;
  int first = 0;  ///< the band of coefficients, in zigzag order
  int last = 63;
  bool refines = false;  ///< sends one more bit of coefficients that an earlier scan began
  int shift = 0;         ///< the low bits that it leaves to later scans
  std::size_t restart_interval = 0;
  ByteRange data;
};

/// Where the parts of a JPEG file lie. libjpeg does not tell, and a faithful copy depends on it.
struct JpegLayout {
  std::size_t width = 0;
  std::size_t height = 0;
  bool progressive = false;
  bool arithmetic = false;
  std::vector<FrameComponent> components;
  std::vector<TableDefinition> tables;
  std::vector<JpegScan> scans;
  ByteRange picture_index;  ///< the TIFF structure of a multi-picture (MPF) segment, if any
  std::size_t end = 0;      ///< just past the end-of-image marker
  /// Runs of entropy-coded data, and those whose last bit is 0: a hint at the padding bits.
  std::size_t runs = 0;
  std::size_t runs_ending_in_zero = 0;
};

/// Refuses what is not a whole 8-bit DCT JPEG within the limits, without decoding any of it.
JpegLayout parse_jpeg_layout(ByteView file);

}  // namespace stegpool
