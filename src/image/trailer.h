#pragma once

#include <string_view>

#include "stegpool/core/buffer.h"

namespace stegpool {

/// What follows the end of an image in its file.
struct Trailer {
  std::size_t offset = 0;
  std::size_t bytes = 0;
  std::string_view type;  ///< such as "zip", "pdf", "jpeg", "mp4", "padding" or "unknown"
  /// An archive or a document, which no camera appends.
  bool is_appended_file = false;
};

/// Where a PNG's last chunk ends; the file's size if it is cut short.
std::size_t png_end(ByteView file);

/// Describes the bytes from `offset` on, of which there is at least one.
Trailer describe_trailer(ByteView file, std::size_t offset);

}  // namespace stegpool
