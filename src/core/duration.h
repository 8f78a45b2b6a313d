#pragma once

#include <string_view>

namespace stegpool {

/// Reads "90s", "5m" or "2h"; a bare number is seconds.
double parse_seconds(std::string_view text);

}  // namespace stegpool
