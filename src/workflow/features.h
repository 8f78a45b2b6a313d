#pragma once

#include <string>
#include <vector>

#include "stegpool/core/skipped.h"

namespace stegpool {

struct FeaturesOptions {
  std::vector<Path> paths;
  Path output;
  std::string set = "gfr";
  bool force = false;
};

struct FeaturesResult {
  std::string set;
  Path output;
  Path names;  ///< a text file with the path of each row's image
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<SkippedFile> skipped;
};

/// Writes a NumPy file with one float32 row for each JPEG, holding only a few rows in memory.
FeaturesResult write_features(const FeaturesOptions& options);

void to_json(Json& json, const FeaturesResult& result);
std::string summary(const FeaturesResult& result);

}  // namespace stegpool
