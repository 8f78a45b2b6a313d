#pragma once

#include <string>
#include <vector>

#include "stegpool/core/skipped.h"

namespace stegpool {

struct PolicyEvaluateOptions {
  std::vector<Path> train;  ///< covers for the detectors to learn from
  std::vector<Path> test;
  Path policy;  ///< the built-in one if empty
  std::string payload = "0.4bpp";
  std::size_t steps = 4000;
  std::size_t seed = 0;
};

/// A mean over the tested covers, with its 95% interval.
struct CoverMean {
  double value = 0, low = 0, high = 0;
};

struct PolicyEvaluateResult {
  struct Detector {
    std::string name;
    CoverMean random_order, policy;  ///< P_E
    CoverMean gain;                  ///< their difference, cover by cover
  };
  double rate = 0;
  std::size_t train_covers = 0, test_covers = 0;
  double random_order_changes = 0, policy_changes = 0;  ///< for each pixel
  std::vector<Detector> detectors;
  std::vector<SkippedFile> skipped;
};

/// Embeds random messages with the trellis code, once at the policy's costs and once with all costs
/// equal, so that only the key orders the pixels. Detectors are trained afresh on each, and tested
/// on other covers. An Error if the policy or the detectors would have seen a tested cover.
PolicyEvaluateResult evaluate_policy(const PolicyEvaluateOptions& options);
void to_json(Json& json, const PolicyEvaluateResult& result);
std::string summary(const PolicyEvaluateResult& result);

}  // namespace stegpool
