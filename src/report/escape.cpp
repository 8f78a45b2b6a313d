#include "stegpool/report/escape.h"

#include <fmt/core.h>

#include <array>

namespace stegpool {
namespace {

// The bytes of the character at the start of `text`, or 0 if XML does not allow it.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead == '\t' || lead == '\n' || lead == '\r') return 1;
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const std::size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (text.size() < length) return 0;
  char32_t code = lead & (0x7f >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xc0) != 0x80) return 0;
    code = code << 6 | (text[i] & 0x3f);
  }
  constexpr std::array<char32_t, 5> kLowest = {0, 0, 0xa0, 0x800, 0x10000};
  const bool reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
  return code < kLowest[length] || code > 0x10ffff || reserved ? 0 : length;
}

}  // namespace

std::string clean_utf8(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    if (length == 0) clean += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    clean += text.substr(0, length);
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return clean;
}

std::string markup_text(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  constexpr std::array kEntities = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string escaped;
  for (const char letter : clean_utf8(text)) {
    if (const std::size_t which = kSpecial.find(letter); which != std::string_view::npos) {
      escaped += kEntities[which];
    } else {
      escaped += letter;
    }
  }
  return escaped;
}

}  // namespace stegpool
