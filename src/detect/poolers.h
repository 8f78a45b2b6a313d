#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "stegpool/detect/ragged.h"

namespace stegpool {

/// What a pooler learns from: plain scores, from any detector. The held-out bags choose its
/// settings, so they should be made of other images than the fitted ones. It then learns from both.
struct PoolerData {
  LabelledBags fitted, held_out;

  /// An Error if a part or a bag is empty, or a score is not finite.
  void check() const;
};

/// A fitted pooler: from the scores of a bag's images to one number, above zero for stego.
using Pooler = std::function<double(std::span<const float>)>;

struct PoolerMethod {
  std::string_view name;
  /// Whether a study fits it for each strategy apart, and tells it which one is in use.
  bool clairvoyant;
  Pooler (*fit)(const PoolerData&);
};

std::span<const PoolerMethod> pooler_methods();
const PoolerMethod& pooler_method(std::string_view name);

/// The pooler's output for each bag.
std::vector<double> pool_each(const Pooler& pooler, const ScoreBags& bags);

struct Threshold {
  double value = 0;
  double error = 0.5;  ///< P_E when what lies above `value` is called stego
};

/// The threshold of least P_E, midway between two outputs.
Threshold best_threshold(std::vector<double> cover, std::vector<double> stego);

}  // namespace stegpool
