#include "stegpool/detect/detector.h"

#include <cassert>
#include <cmath>
#include <numeric>

#include "stegpool/core/parallel.h"
#include "stegpool/learn/stored.h"

namespace stegpool {
namespace {

double mean_held_out_error(const Regressor& regressor, const TrainingSet& set) {
  std::vector<double> errors(set.held_out());
  parallel_for(errors.size(), [&](std::size_t i) {
    const std::size_t row = set.fitted + i;
    errors[i] = std::abs(regressor.predict(set.rows.row(row)) - set.targets[row]);
  });
  return std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size());
}

Buffer<float> features_of(const CoefficientPlane& plane, const FeatureSet& set) {
  Buffer<float> values(set.size);
  set.extract(plane, values);
  return values;
}

}  // namespace

Detector::Detector(const Learner& learner, const FeatureSet& features, Normaliser normaliser,
                   std::shared_ptr<const Regressor> regressor, double held_out_error)
    : learner_(&learner),
      features_(&features),
      normaliser_(std::move(normaliser)),
      regressor_(std::move(regressor)),
      held_out_error_(held_out_error) {}

Detector Detector::train(std::span<const Cover> covers, const Learner& learner,
                         const DetectorOptions& options) {
  return fit(extract_detector_data(covers, options), learner, options.seed);
}

Detector Detector::fit(const DetectorData& data, const Learner& learner, Seed seed) {
  std::shared_ptr<const Regressor> regressor = learner.fit(data.set, seed.with(learner.name));
  const double error = mean_held_out_error(*regressor, data.set);
  return {learner, *data.features, data.normaliser, std::move(regressor), error};
}

void Detector::save(TensorFile& file, const std::string& prefix) const {
  file.set_text(prefix + "learner", std::string(learner_->name));
  file.set_text(prefix + "features", std::string(features_->name));
  store_number(file, prefix + "held_out_error", held_out_error_);
  normaliser_.save(file, prefix);
  regressor_->save(file, prefix);
}

Detector Detector::load(const TensorFile& file, const std::string& prefix) {
  const std::span known_learners = learners();
  const std::span known_sets = feature_sets();
  const Learner& kind = stored_choice(file, prefix + "learner", known_learners);
  const FeatureSet& set = stored_choice(file, prefix + "features", known_sets);
  Normaliser normaliser = Normaliser::load(file, prefix, set.size);
  std::shared_ptr<const Regressor> regressor = kind.load(file, prefix, normaliser.width());
  return {kind, set, std::move(normaliser), std::move(regressor),
          stored_number(file, prefix + "held_out_error")};
}

double Detector::score(const CoefficientPlane& plane) const {
  return score_features(features_of(plane, *features_));
}

double Detector::score_features(std::span<const float> values) const {
  if (values.size() != features_->size) {
    throw Error("the detector takes {} {} features, not {}", features_->size, features_->name,
                values.size());
  }
  Buffer<std::int16_t> row(normaliser_.width());
  normaliser_.apply(values, row);
  return regressor_->predict(row);
}

std::string Detector::description() const {
  return fmt::format("{} on {} {} features, {}", name(), normaliser_.kept(), features_->name,
                     regressor_->choices());
}

Scorer scorer_of(std::vector<Detector> detectors) {
  assert(!detectors.empty());
  return [all = std::move(detectors)](const CoefficientPlane& plane) {
    const Buffer<float> values = features_of(plane, all.front().features());
    std::vector<float> scores;
    scores.reserve(all.size());
    for (const Detector& detector : all) {
      assert(&detector.features() == &all.front().features());
      scores.push_back(static_cast<float>(detector.score_features(values)));
    }
    return scores;
  };
}

}  // namespace stegpool
