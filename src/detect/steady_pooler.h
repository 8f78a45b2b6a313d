#pragma once

#include <span>
#include <vector>

#include "stegpool/detect/parzen_pooler.h"

namespace stegpool {

/// Where most clean images score: two standard deviations either side of their mean.
struct CleanRange {
  double low = 0;
  double high = 0;
  static CleanRange of(std::span<const double> clean_scores);
};

/// A Parzen pooler that is safe for scores unlike its training bags'. Where those had few scores
/// the SVM is free to wander, which would make a heavy payload innocent, or let one odd clean image
/// condemn its bag. So an image's weight always rises with its score, and nowhere faster than it
/// does across the clean range.
class SteadyPooler {
 public:
  SteadyPooler(ParzenPooler fitted, CleanRange clean);
  static SteadyPooler load(const TensorFile& file);
  void save(TensorFile& file) const;

  double image_score(double score) const;
  /// The mean of `image_score`.
  double bag_score(std::span<const float> scores) const;

 private:
  ParzenPooler fitted_;
  CleanRange clean_;
  std::vector<double> weights_;  ///< at even steps from the first window's centre to the last
};

}  // namespace stegpool
