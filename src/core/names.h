#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stegpool/core/error.h"

namespace stegpool {

/// "unknown <kind> 'x'; did you mean 'y'? The choices are ..."
std::string unknown_name_message(std::string_view kind, std::string_view name,
                                 const std::vector<std::string_view>& choices);

/// The `name` of each entry of a table of methods.
template <class Table>
std::vector<std::string_view> names_of(const Table& table) {
  std::vector<std::string_view> names;
  names.reserve(std::size(table));
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

/// The entry called `name`, or a UsageError with the nearest valid name.
template <class Table>
const auto& find_named(const Table& table, std::string_view kind, std::string_view name) {
  for (const auto& entry : table) {
    if (entry.name == name) return entry;
  }
  throw UsageError("{}", unknown_name_message(kind, name, names_of(table)));
}

}  // namespace stegpool
