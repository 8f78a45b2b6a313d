#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stegpool/detect/poolers.h"
#include "stegpool/detect/score_table.h"
#include "stegpool/spread/strategies.h"

namespace stegpool {

/// What the poolers that are not clairvoyant do not know while they learn.
struct Unknowns {
  bool strategy = false;  ///< they learn from all strategies but the one in use
  bool payload = false;   ///< they learn from bags with any of the payloads
  bool size = false;      ///< they learn from bags of any of the sizes
};

/// The comparison of poolers, which needs only a score table.
struct StudyOptions {
  Seed seed;
  double learn_fraction = 0.5;  ///< of the table's covers; the rest test
  std::vector<std::size_t> sizes;
  std::vector<Payload> payloads;
  std::vector<const Strategy*> strategies;
  double beta = 0.5;
  std::size_t pairs = 0;  ///< of cover and stego bags, to learn and again to test
  std::size_t runs = 0;
  std::vector<const PoolerMethod*> poolers;
  Unknowns unknown;
  std::size_t shown_size = 0;  ///< the bag size whose ROC curves and histograms are drawn

  std::size_t learn_covers(std::size_t covers) const;
  /// An Error unless a table of this many covers can fill the bags.
  void require_covers(std::size_t covers) const;
};

/// A configuration file. docs/experiments.md lists its keys.
struct ExperimentConfig {
  std::string text;  ///< as it was written, for the record
  std::string title;
  std::size_t cover_limit = 0;
  double detector_fraction = 0;
  std::vector<const Learner*> detectors;
  DetectorOptions detector;
  TableOptions table;
  bool exact = false;  ///< whether every bag is really embedded and scored
  StudyOptions study;
};

/// What is left out takes the paper's value. A mistake is an Error that starts "<name>:<line>:".
ExperimentConfig parse_config(std::string_view text, const std::string& name);
ExperimentConfig read_config(const Path& path);

}  // namespace stegpool
