#pragma once

#include <string>
#include <string_view>

namespace stegpool {

/// Valid UTF-8 without control characters, but for tabs and line ends. Any other byte is spelt
/// `\xNN`, so that names which differ stay different.
std::string clean_utf8(std::string_view text);

/// Text that stays text in an element or a quoted attribute of HTML or SVG.
std::string markup_text(std::string_view text);

}  // namespace stegpool
