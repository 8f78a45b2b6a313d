#pragma once

#include <cstddef>

#include "stegpool/cost/costs.h"

namespace stegpool {

/// What the optimal embedding does at one multiplier, in expectation.
struct Embedding {
  double multiplier = 0;  ///< L: a change of cost r has a probability proportional to exp(-L r)
  double bits = 0;
  double distortion = 0;
  double changes = 0;
  double slope = 0;  ///< the derivative of `bits` by the logarithm of the multiplier
};

/// An image's costs condensed to about a thousand weighted values. One pass over the image builds
/// it; any number of payloads can then be solved, to about 1 part in 10,000, without another.
class CostProfile {
 public:
  explicit CostProfile(const Costs& costs);

  /// The bits carried when every allowed change is equally likely.
  double capacity() const { return capacity_; }
  /// The range of the costs that are not wet.
  double cheapest() const { return cheapest_; }
  double dearest() const { return dearest_; }
  Embedding at_multiplier(double multiplier) const;
  /// An Error, with the amount that fits, if `bits` is past the capacity.
  Embedding carrying(double bits) const;

 private:
  void add(float up, float down, float weight);

  Buffer<float> up_, down_, weight_;  ///< padded to whole vectors with weight 0
  double capacity_ = 0;
  float cheapest_ = kWetCost;
  float dearest_ = 0;
};

/// Throws an Error that gives the amount that fits, unless `bits` does.
void require_capacity(double bits, double capacity);

}  // namespace stegpool
