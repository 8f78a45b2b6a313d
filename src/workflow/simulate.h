#pragma once

#include <string>
#include <vector>

#include "stegpool/core/payload.h"
#include "stegpool/core/random.h"
#include "stegpool/core/skipped.h"

namespace stegpool {

struct SimulateOptions {
  std::vector<Path> paths;
  Path output;
  /// For each image or, with a strategy, for each bag.
  Payload payload;
  std::string method = "juniward";
  std::string strategy;  ///< empty for none
  double beta = 0.5;
  bool per_folder = false;
  Seed seed;
  bool force = false;
};

struct SimulatedFile {
  Path path;
  Path output;
  std::string bag;
  CoverSize size;
  double bits = 0;
  std::size_t changes = 0;
};

struct SimulateResult {
  SimulateOptions options;
  std::vector<SimulatedFile> files;
  std::vector<SkippedFile> skipped;
};

/// Writes copies of the JPEGs with the changes that hiding the payload would make. Nothing is
/// written if the payload does not fit.
SimulateResult simulate(const SimulateOptions& options);

void to_json(Json& json, const SimulateResult& result);
std::string summary(const SimulateResult& result);

}  // namespace stegpool
