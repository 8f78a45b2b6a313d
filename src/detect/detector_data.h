#pragma once

#include <span>
#include <string>
#include <vector>

#include "stegpool/detect/covers.h"
#include "stegpool/features/feature_sets.h"
#include "stegpool/learn/normaliser.h"

namespace stegpool {

/// 0, 0.1 ... 1 bpc, as in Zakaria, Chaumont and Subsol 2019.
std::vector<Payload> paper_payloads();

struct DetectorOptions {
  std::string features = "gfr";
  std::string method = "juniward";
  std::string normalisation = "sqrt";
  /// What is embedded in each cover, in any units. One of them is zero.
  std::vector<Payload> payloads = paper_payloads();
  /// In bpc. If set, a row of payload p weighs 1 / (1 + (p / focus)^2). Equal weights buy accuracy
  /// at heavy payloads with a bias on clean textured images, and whole outings share that bias.
  double focus = 0;
  Seed seed;
  /// Bounds memory, at two bytes for each feature of a row. Past it each cover gets only some of
  /// the payloads, down to two, and then only some covers are used.
  std::size_t max_rows = 120'000;
};

inline constexpr std::size_t kLeastDetectorCovers = 2;

/// Normalised features of covers and their stego versions, with the payloads in bpc as targets.
/// A tenth of the covers is held out, each with all of its versions.
struct DetectorData {
  const FeatureSet* features;
  Normaliser normaliser;
  TrainingSet set;
};

/// Embeds and extracts in memory. The order of `covers` does not matter.
DetectorData extract_detector_data(std::span<const Cover> covers, const DetectorOptions& options);

}  // namespace stegpool
