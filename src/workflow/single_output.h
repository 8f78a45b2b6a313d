#pragma once

#include <span>

#include "stegpool/core/files.h"

namespace stegpool {

/// Whether `output` is the file to write, as in `a.jpg -o b.jpg`, and not a folder: `named` is one
/// file, and `output` ends in `extension` or in another spelling of it.
bool is_single_output(const Path& output, std::span<const Path> named, const Path& extension);

}  // namespace stegpool
