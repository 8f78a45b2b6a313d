#pragma once

#include <string>
#include <vector>

#include "stegpool/detect/model.h"

namespace stegpool {

/// Where detection is hard, and enough heavy payloads that none is a blind spot.
std::vector<Payload> default_training_payloads();

struct ModelOptions {
  std::string detector = "ridge";
  DetectorOptions data{.payloads = default_training_payloads(), .focus = 0.04};
  /// See Calibration. Measured on neighbouring BOSSbase covers; 0 suits bags drawn at random.
  double shared_variance = 0.25;
  std::string source;  ///< where the covers come from, for the model's record
};

inline constexpr std::size_t kLeastModelCovers = 15;

/// Three sets of covers that share no image.
struct ModelCovers {
  std::vector<Cover> detector, pooler, calibration;
};

/// Splits at random by content. Without `calibration`, those covers too come from `covers`.
ModelCovers split_covers(std::vector<Cover> covers, std::vector<Cover> calibration, Seed seed);

struct TrainedModel {
  Model model;
  double extraction_seconds = 0;  ///< spent embedding and extracting features
};

TrainedModel train_model(const ModelCovers& covers, const ModelOptions& options);

}  // namespace stegpool
