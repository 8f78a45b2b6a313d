#pragma once

#include <string_view>

namespace stegpool {
std::string_view version();
}
