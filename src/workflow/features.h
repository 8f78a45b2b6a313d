#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stegpool/core/inputs.h"
#include "stegpool/core/skipped.h"
#include "stegpool/experiment/cache.h"

namespace stegpool {

inline constexpr std::size_t kMostShards = 100'000;

struct FeaturesOptions {
  std::vector<Path> paths;
  Path output;
  std::string set = "gfr";
  bool force = false;
  std::optional<Shard> shard;        ///< does only this part, for a later merge
  std::optional<std::size_t> merge;  ///< joins this many shards, and reads no image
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

/// The files that the options name, once the options and the outputs are checked.
std::vector<InputFile> feature_inputs(const FeaturesOptions& options);

/// Extracts just these files. In a shard, none of them need be usable.
FeaturesResult write_feature_rows(std::span<const InputFile> inputs,
                                  const FeaturesOptions& options);

Path feature_names_path(const Path& output);

void to_json(Json& json, const FeaturesResult& result);
std::string summary(const FeaturesResult& result);

}  // namespace stegpool
