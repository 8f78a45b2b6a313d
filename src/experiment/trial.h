#pragma once

#include <functional>
#include <vector>

#include "stegpool/experiment/config.h"
#include "stegpool/experiment/error_rate.h"

namespace stegpool {

/// The scores of stego bags, for each detector of the table.
using StegoScorer = std::function<std::vector<ScoreBags>(const BagMembers&, const BagRates&, Seed)>;

/// The unit of a study's work: one run at one payload and one bag size, with every detector, pooler
/// and strategy.
struct Trial {
  std::size_t run;
  Payload payload;
  std::size_t size;
  bool keeps_outputs;
};

/// Positions in the table's detectors and in the options' poolers and strategies. The position past
/// the last strategy stands for the average over them.
struct Matchup {
  std::size_t detector, pooler, strategy;

  std::size_t index(const StudyOptions& options) const {
    return (detector * options.poolers.size() + pooler) * (options.strategies.size() + 1) +
           strategy;
  }
  static std::size_t count(std::size_t detectors, const StudyOptions& options) {
    return Matchup{detectors, 0, 0}.index(options);
  }
};

struct TrialResult {
  std::vector<RunErrors> errors;  ///< for each matchup
  /// If kept: for each matchup, the pooler's output for each cover bag and then each stego bag. The
  /// averages have none.
  std::vector<std::vector<float>> outputs;

  void save(TensorFile& file) const;
  static TrialResult load(const TensorFile& file, std::size_t matchups, std::size_t pairs);
};

/// Splits the table's covers, fits the poolers on bags from one part and tests them on the other.
/// Without `exact`, stego scores are drawn from the table.
TrialResult run_trial(const ScoreTable& table, const StudyOptions& options, const Trial& trial,
                      const StegoScorer& exact);

}  // namespace stegpool
