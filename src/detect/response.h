#pragma once

#include <vector>

#include "stegpool/detect/score_table.h"

namespace stegpool {

/// A detector's mean score at each payload. Regression shrinks scores towards the training mean;
/// reading this curve backwards undoes that.
class Response {
 public:
  static Response of(const ScoreTable& table, std::size_t detector);
  static Response load(const TensorFile& file);
  void save(TensorFile& file) const;

  /// The payload in bpc that gives this score on average. It is negative below the clean mean, so
  /// that the noise of a bag's clean images cancels.
  double rate_at(double score) const;

 private:
  std::vector<double> rates_, scores_;  ///< both rising
};

}  // namespace stegpool
