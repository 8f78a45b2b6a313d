#pragma once

#include <string>
#include <vector>

#include "stegpool/core/skipped.h"

namespace stegpool {

struct PolicyTrainOptions {
  std::vector<Path> covers;
  Path output;
  std::string payload = "0.4bpp";
  std::size_t steps = 12'000;
  std::size_t seed = 0;
  Path checkpoint;  ///< written as training goes, and resumed from if it exists
  Path report;
  bool force = false;
};

struct PolicyTrainResult {
  Path output;
  std::size_t covers = 0;
  std::size_t steps = 0;
  std::size_t resumed_at = 0;
  /// Of the opposing detector on its training crops, in 50 equal spans of the run.
  std::vector<double> detector_errors;
  std::vector<SkippedFile> skipped;
};

/// Trains a policy network against a detector network.
PolicyTrainResult train_policy(const PolicyTrainOptions& options);
void to_json(Json& json, const PolicyTrainResult& result);
std::string summary(const PolicyTrainResult& result);

/// A UsageError unless the text is a rate that the policy can be trained and tested at.
double policy_rate(const std::string& payload);

}  // namespace stegpool
