#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace stegpool {

/// Text that is safe on a terminal: control characters, which a file's name may hold, are escaped.
std::string printable(std::string_view text);

/// "1 image", "2 images".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace stegpool
