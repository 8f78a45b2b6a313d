#pragma once

#include <vector>

#include "stegpool/embed/learned/truth_table.h"
#include "stegpool/net/network.h"

namespace stegpool {

enum class TableOptimiser {
  kHillClimbing,  ///< Algorithm 1 of Wu et al., for one linear unit; `rate` is its step
  kDescent,       ///< the appendices' plain gradient descent on the squared error
  kAdam,          ///< on bits of +-1 and the squared hinge loss, with easy and hard cases mixed in
};

struct TableSchedule {
  TableOptimiser optimiser = TableOptimiser::kAdam;
  double rate = 0.01;
  std::size_t batch = 1;
  /// Hill climbing takes them all. The others stop once the whole table is right.
  std::size_t max_steps = 0;

  float zero_level() const { return optimiser == TableOptimiser::kAdam ? -1 : 0; }
};

/// The course of one network's training, at a few hundred evenly spaced steps.
struct LearningCurve {
  struct Point {
    std::size_t step = 0;
    double loss = 0;  ///< the mean since the point before; NaN at step 0
    /// The weights and the bias of the first layer's first unit.
    std::vector<float> weights;
  };
  std::vector<Point> points;
  std::size_t steps = 0;
};

/// Trains dense layers on random cases of the table. Plain descent draws them one after another
/// from `Random(seed).below(cases)`.
LearningCurve learn_table(net::Network& network, const TruthTable& table,
                          const TableSchedule& schedule, Seed seed);

}  // namespace stegpool
