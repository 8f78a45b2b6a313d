#pragma once

#include <vector>

#include "stegpool/image/jpeg_container.h"

namespace stegpool {

struct Replacement {
  ByteRange range;
  Bytes bytes;
};

/// The container's file with these parts replaced, and its multi-picture index kept true.
Bytes splice_jpeg(const JpegContainer& container, std::vector<Replacement> replacements);

}  // namespace stegpool
