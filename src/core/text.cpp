#include "stegpool/core/text.h"

#include <fmt/core.h>

namespace stegpool {

std::string printable(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 0x20 || code == 0x7f) {
      safe += fmt::format("\\x{:02x}", code);
    } else {
      safe += letter;
    }
  }
  return safe;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace stegpool
