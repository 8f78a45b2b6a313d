#include "stegpool/core/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace stegpool {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string unknown_name_message(std::string_view kind, std::string_view name,
                                 const std::vector<std::string_view>& choices) {
  const auto nearest = std::min_element(choices.begin(), choices.end(), [&](auto a, auto b) {
    return edit_distance(name, a) < edit_distance(name, b);
  });
  if (nearest == choices.end()) return fmt::format("unknown {} '{}'", kind, name);
  return fmt::format("unknown {} '{}'; did you mean '{}'? The choices are {}", kind, name, *nearest,
                     fmt::join(choices, ", "));
}

}  // namespace stegpool
