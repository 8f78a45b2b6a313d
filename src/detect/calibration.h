#pragma once

#include <cstddef>
#include <vector>

#include "stegpool/core/safetensors.h"

namespace stegpool {

/// How a bag's score, the mean of its images' scores, varies when the bag is clean.
///
/// Images from one camera and one outing share part of their error. The null model therefore has a
/// shift common to the bag, which no number of images averages away, beside each image's own part.
class Calibration {
 public:
  /// `clean` holds the scores of at least two covers that neither the detector nor the pooler saw.
  /// `shared_variance` is the fraction of their variance that images of one source have in common.
  Calibration(std::vector<float> clean, double shared_variance);
  static Calibration load(const TensorFile& file);
  void save(TensorFile& file) const;

  /// The chance that a clean bag of this many images scores at least `bag_score`.
  double p_value(double bag_score, std::size_t images) const;

 private:
  std::vector<float> clean_;
  double shared_variance_;
  double mean_ = 0;
  double deviation_ = 0;
};

}  // namespace stegpool
