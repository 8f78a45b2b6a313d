#pragma once

#include <span>

#include "stegpool/detect/bags.h"

namespace stegpool {

/// A pooler's errors on one run's test bags.
struct RunErrors {
  double false_alarms = 0;
  double misses = 0;
  /// The variance of P_E that is owed to which covers were tested. As an unbiased estimate, it may
  /// be negative.
  double cover_variance = 0;
  double draw_variance = 0;  ///< and to which bags were drawn from them

  double p_e() const { return (false_alarms + misses) / 2; }
};

/// For each pair of bags, how wrong the pooler was on its two halves: 0, 1, or a mean of such.
struct PairErrors {
  std::vector<double> false_alarms, misses;
};

/// `members` are bags of one size, drawn from `covers` different covers.
RunErrors measure_errors(const PairErrors& errors, const BagMembers& members, std::size_t covers);

struct ErrorRate {
  double p_e = 0;
  double low = 0, high = 0;  ///< a 95% interval
  double false_alarms = 0, misses = 0;
};

/// The mean over runs, each of which tested `pairs` pairs on a random `tested` fraction of the same
/// covers. Bags share images and runs share covers, so neither counts as independent.
ErrorRate combine_runs(std::span<const RunErrors> runs, std::size_t pairs, double tested);

}  // namespace stegpool
