#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "stegpool/core/buffer.h"

namespace stegpool {

/// The start of a NumPy file of little-endian float32 in C order; the values follow it.
std::string npy_header(std::span<const std::size_t> shape);

struct NpyArray {
  std::vector<std::size_t> shape;
  Buffer<float> values;
};

/// Reads float32 in C order, and refuses anything else.
NpyArray parse_npy(ByteView file);

/// The number of values in an array of this shape; an Error if that overflows.
std::size_t element_count(std::span<const std::size_t> shape);

}  // namespace stegpool
