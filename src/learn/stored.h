#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "stegpool/core/error.h"
#include "stegpool/core/safetensors.h"

namespace stegpool {

// Checked reading of a model's arrays, since a file may hold anything.

inline void require_stored(bool sound, const std::string& name) {
  if (!sound) throw Error("the array '{}' is damaged; make the file again", name);
}

template <class T>
std::vector<T> stored_numbers(const TensorFile& file, const std::string& name) {
  std::vector<T> values = file.get<T>(name);
  require_stored(std::all_of(values.begin(), values.end(), [](T x) { return std::isfinite(x); }),
                 name);
  return values;
}

template <class T>
std::vector<T> stored_numbers(const TensorFile& file, const std::string& name, std::size_t count) {
  std::vector<T> values = stored_numbers<T>(file, name);
  require_stored(values.size() == count, name);
  return values;
}

inline double stored_number(const TensorFile& file, const std::string& name) {
  return stored_numbers<double>(file, name, 1).front();
}

inline void store_number(TensorFile& file, const std::string& name, double value) {
  file.put(name, std::vector{value});
}

inline std::vector<std::uint32_t> stored_indices(const TensorFile& file, const std::string& name,
                                                 std::size_t bound) {
  std::vector<std::uint32_t> values = file.get<std::uint32_t>(name);
  require_stored(std::all_of(values.begin(), values.end(), [&](auto x) { return x < bound; }),
                 name);
  return values;
}

/// The entry of a table of methods that the file names under `key`.
template <class Table>
const auto& stored_choice(const TensorFile& file, std::string_view key, const Table& table) {
  const std::string& name = file.text(std::string(key));
  for (const auto& entry : table) {
    if (entry.name == name) return entry;
  }
  throw Error("'{}' is '{}', which this version does not know; upgrade stegpool", key, name);
}

}  // namespace stegpool
