#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stegpool/core/json.h"
#include "stegpool/experiment/cache.h"
#include "stegpool/experiment/config.h"

namespace stegpool {

/// A step of an experiment. Each needs all of those before it, and computes what the cache lacks of
/// them. A scheduler therefore runs them in this order, with a job array for each that is
/// divisible.
struct ExperimentStage {
  std::string_view name;
  bool divisible;
};

/// "detector", "scores", "poolers" and "report".
std::span<const ExperimentStage> experiment_stages();

struct ExperimentOptions {
  Path config;
  std::vector<Path> covers;
  Path output;
  Path cache;  ///< `output`/cache if empty
  /// The last stage to run. If empty, it is "scores" for a shard and otherwise "report".
  std::string stage;
  std::optional<Shard> shard;  ///< does only this part of the last stage
  bool force = false;
};

/// P_E averaged over strategies and bag sizes.
struct PoolerSummary {
  std::string detector, payload, pooler;
  double p_e = 0;
};

struct ExperimentResult {
  Path output;
  std::string stage;
  std::optional<Shard> shard;
  std::size_t covers = 0;
  /// These two are filled in only by the last stage, which reads every file again.
  std::size_t duplicates = 0;
  std::vector<SkippedFile> skipped;
  std::vector<PoolerSummary> poolers;
};

ExperimentResult experiment(const ExperimentOptions& options);

/// The pooler study and its report, on scores from anyone's detectors. Of the configuration it uses
/// the title, the seed, the ratio of learning to test covers, [bags], [poolers] and [report].
/// `detectors` names each of the table's, in letters, digits and "._-".
ExperimentResult experiment_on_scores(const ScoreTable& table, std::vector<std::string> detectors,
                                      const ExperimentConfig& config, const Path& output,
                                      bool force);

void to_json(Json& json, const ExperimentResult& result);
std::string summary(const ExperimentResult& result);

}  // namespace stegpool
