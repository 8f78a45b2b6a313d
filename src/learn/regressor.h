#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "stegpool/core/random.h"
#include "stegpool/core/safetensors.h"
#include "stegpool/learn/training_set.h"

namespace stegpool {

/// A fitted model. It never changes, so threads may share it.
class Regressor {
 public:
  virtual ~Regressor() = default;
  virtual double predict(FeatureRow row) const = 0;
  virtual void save(TensorFile& file, const std::string& prefix) const = 0;
  /// What the held-out rows chose, in words.
  virtual std::string choices() const = 0;
};

/// A way to fit a regressor.
struct Learner {
  std::string_view name;
  std::unique_ptr<Regressor> (*fit)(const TrainingSet&, Seed);
  /// An Error unless the file holds a sound model for rows of `width` values.
  std::unique_ptr<Regressor> (*load)(const TensorFile&, const std::string& prefix,
                                     std::size_t width);
  bool weighs_rows = false;  ///< whether `fit` heeds TrainingSet::weights
};

std::span<const Learner> learners();
const Learner& learner(std::string_view name);

}  // namespace stegpool
