#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stegpool/core/skipped.h"
#include "stegpool/detect/model_training.h"

namespace stegpool {

struct TrainOptions {
  std::vector<Path> paths;
  std::vector<Path> calibration;  ///< empty to take a fifth of `paths`
  Path output;
  ModelOptions model;
  /// In seconds. Covers are left out until training is likely to fit.
  std::optional<double> time_budget;
  bool force = false;
};

struct TrainResult {
  Path output;
  std::string provenance;  ///< the model's
  std::size_t duplicates = 0;
  std::size_t left_out = 0;  ///< to keep to the time budget
  std::vector<SkippedFile> skipped;
  /// Kinds of image in a mixed set for which the false-alarm rate would not hold.
  std::vector<std::string> unjudged_kinds;
  double seconds = 0;
  double extraction_seconds = 0;
};

/// Learns a model from clean JPEGs alone.
TrainResult train(const TrainOptions& options);

void to_json(Json& json, const TrainResult& result);
std::string summary(const TrainResult& result);

}  // namespace stegpool
