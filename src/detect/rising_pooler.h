#pragma once

#include <span>
#include <vector>

#include "stegpool/detect/parzen_pooler.h"

namespace stegpool {

/// A Parzen pooler whose weight for an image never falls as the image's score rises. The SVM is
/// free to wander where training had few scores, which would make very low scores suspicious and
/// some heavy payloads innocent.
class RisingPooler {
 public:
  explicit RisingPooler(ParzenPooler fitted);

  double image_score(float score) const;
  /// The mean of `image_score`.
  double bag_score(std::span<const float> scores) const;
  const ParzenPooler& fitted() const { return fitted_; }

 private:
  ParzenPooler fitted_;
  std::vector<double> weights_;  ///< at even steps from the first window's centre to the last
};

}  // namespace stegpool
