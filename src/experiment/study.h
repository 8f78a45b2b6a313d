#pragma once

#include <string>
#include <vector>

#include "stegpool/experiment/cache.h"
#include "stegpool/experiment/trial.h"

namespace stegpool {

/// Where a result lies: positions in the options' payloads and sizes, and who met whom there.
struct ResultPlace {
  std::size_t payload, size;
  Matchup matchup;
};

/// Every trial of a study.
class StudyResults {
 public:
  /// Runs the trials that are not in the cache. `table` may come from any detector.
  StudyResults(const ScoreTable& table, StudyOptions options, const Cache& cache,
               const StegoScorer& exact = nullptr);

  const StudyOptions& options() const { return options_; }
  const RunErrors& of_run(const ResultPlace& place, std::size_t run) const;
  ErrorRate rate(const ResultPlace& place) const;
  /// P_E averaged over strategies and bag sizes.
  double overall(std::size_t payload, std::size_t detector, std::size_t pooler) const;
  /// The first run's outputs at the shown bag size, on cover bags or on stego bags.
  std::vector<double> outputs(std::size_t payload, const Matchup& matchup, bool stego) const;

 private:
  const TrialResult& trial(std::size_t run, std::size_t payload, std::size_t size) const;

  StudyOptions options_;
  double tested_;  ///< the fraction of covers that each run tests on
  std::vector<TrialResult> trials_;
};

/// Puts a shard's part of the trials in the cache.
void run_study_shard(const ScoreTable& table, const StudyOptions& options, const Cache& cache,
                     Shard shard, const StegoScorer& exact = nullptr);

Digest digest(const ScoreTable& table);

/// Identifies all options that results depend on, but for the number of runs and the trials' own
/// payloads and sizes: a study that adds to those reuses the trials that it has.
Digest digest(const StudyOptions& options);

}  // namespace stegpool
