#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stegpool/core/random.h"
#include "stegpool/core/safetensors.h"
#include "stegpool/learn/training_set.h"

namespace stegpool {

/// What is done to features before each is brought to mean 0 and variance 1.
struct Normalisation {
  std::string_view name;
  bool square_roots;
  /// After Boroumand and Fridrich 2017: divide small random groups of features by their sum, then
  /// map each through its distribution on covers.
  bool uniformise;
};

std::span<const Normalisation> normalisations();
const Normalisation& normalisation(std::string_view name);

/// Turns raw features into a FeatureRow: drops the constant ones, transforms and standardises the
/// rest, and clips them at 32 deviations.
class Normaliser {
 public:
  /// `covers` lists the rows of `sample` that are clean. An Error if every feature is constant.
  static Normaliser fit(const Matrix<float>& sample, std::span<const std::size_t> covers,
                        const Normalisation& kind, Seed seed);
  static Normaliser load(const TensorFile& file, const std::string& prefix, std::size_t inputs);
  void save(TensorFile& file, const std::string& prefix) const;

  std::size_t kept() const { return kept_.size(); }
  std::size_t width() const { return round_up(kept(), kRowPadding); }
  void apply(std::span<const float> features, std::span<std::int16_t> row) const;

 private:
  Normaliser() = default;
  void select(std::span<const float> features, std::span<float> values) const;
  void uniformise(std::span<float> values) const;
  void fit_distributions(const Matrix<float>& values, std::span<const std::size_t> covers);
  void fit_moments(const Matrix<float>& values);

  const Normalisation* kind_ = nullptr;
  std::vector<std::uint32_t> kept_;  ///< shuffled if uniformised: neighbours form the groups
  std::vector<float> knots_;         ///< each feature's quantiles, if uniformised
  std::vector<float> mean_, scale_;
};

}  // namespace stegpool
