#pragma once

#include <span>
#include <vector>

#include "stegpool/experiment/cache.h"
#include "stegpool/experiment/config.h"
#include "stegpool/experiment/trial.h"

namespace stegpool {

// The stages that read images. Each takes what it can from the cache, and stores the rest.

/// With `reuse`, files whose names, sizes and times are as at the last call are not read again,
/// which spares each of many shards a pass over all covers.
CoverList index_covers(std::span<const Path> paths, const Cache& cache, bool reuse);

struct CoverSplit {
  std::vector<Cover> detector, bags;
};

/// An Error if either part is too small for the configuration.
CoverSplit split_covers(std::vector<Cover> covers, const ExperimentConfig& config);

Digest digest(std::span<const Cover> covers);

/// One for each of `config.detectors`.
std::vector<Detector> train_detectors(std::span<const Cover> covers, const ExperimentConfig& config,
                                      const Cache& cache);

/// Puts a shard's part of the score table in the cache.
void tabulate_shard(std::span<const Cover> covers, const std::vector<Detector>& detectors,
                    const TableOptions& options, const Cache& cache, Shard shard);

ScoreTable whole_table(std::span<const Cover> covers, const std::vector<Detector>& detectors,
                       const TableOptions& options, const Cache& cache);

/// Really embeds and scores each image that has a payload. `covers` are the table's rows, and both
/// must outlive the result.
StegoScorer exact_scorer(std::span<const Cover> covers, const ScoreTable& table, Scorer scorer,
                         const CostMethod& method);

}  // namespace stegpool
