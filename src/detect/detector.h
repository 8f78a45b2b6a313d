#pragma once

#include <functional>
#include <memory>

#include "stegpool/detect/detector_data.h"
#include "stegpool/learn/regressor.h"

namespace stegpool {

/// Estimates the payload of one image. It never changes, so threads may share it.
class Detector {
 public:
  /// From clean covers alone. `learner(name)` gives "ridge" or "boosting".
  static Detector train(std::span<const Cover> covers, const Learner& learner,
                        const DetectorOptions& options);
  /// The second half of `train`, so that several learners can share one extraction.
  static Detector fit(const DetectorData& data, const Learner& learner, Seed seed);

  /// The names of all that a detector stores begin with `prefix`.
  static Detector load(const TensorFile& file, const std::string& prefix = "detector.");
  void save(TensorFile& file, const std::string& prefix = "detector.") const;

  /// In bpc; it may be negative.
  double score(const CoefficientPlane& plane) const;
  double score_features(std::span<const float> values) const;

  std::string_view name() const { return learner_->name; }
  const FeatureSet& features() const { return *features_; }
  /// The mean absolute error in bpc on the covers that chose the model's penalty or size.
  double held_out_error() const { return held_out_error_; }
  /// For example "ridge on 16750 gfr features, penalty 0.01".
  std::string description() const;

 private:
  Detector(const Learner& learner, const FeatureSet& features, Normaliser normaliser,
           std::shared_ptr<const Regressor> regressor, double held_out_error);

  const Learner* learner_;
  const FeatureSet* features_;
  Normaliser normaliser_;
  std::shared_ptr<const Regressor> regressor_;
  double held_out_error_;
};

/// Any way to score an image, with one score for each of some detectors. Threads call it at once.
using Scorer = std::function<std::vector<float>(const CoefficientPlane&)>;

/// Extracts the features once for all of the detectors, which use the same set.
Scorer scorer_of(std::vector<Detector> detectors);

}  // namespace stegpool
