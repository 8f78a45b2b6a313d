#pragma once

// Every call into libjpeg for coefficients.

#include <span>
#include <vector>

#include "stegpool/image/jpeg_container.h"

namespace stegpool {

/// The first `count` components. `records`, if given, gets one entry for each of them.
std::vector<CoefficientPlane> decode_components(ByteView file, const JpegLayout& layout,
                                                std::size_t count,
                                                std::vector<ComponentRecord>* records);

/// A sequential Huffman file with this frame's size and sampling.
Bytes compress_baseline(const JpegLayout& frame, std::span<const CoefficientPlane> components);

/// An arithmetic-coded file with the scans of `original`, but libjpeg's own segments.
Bytes compress_arithmetic(const JpegContainer& original,
                          std::span<const CoefficientPlane> components);

/// A table of the standard's annex K, in the form that a file holds: 16 counts, then the symbols.
Bytes standard_huffman_table(bool is_ac, bool is_chroma);

}  // namespace stegpool
