#pragma once

#include <string>

#include "stegpool/core/safetensors.h"
#include "stegpool/detect/parzen_kernel.h"
#include "stegpool/detect/poolers.h"
#include "stegpool/learn/svm.h"

namespace stegpool {

/// Centres from the least training score to the greatest, with widths of 1, 2, 4 and 8 spacings.
std::vector<ParzenWindows> candidate_windows(const PoolerData& data);

/// A linear SVM on the Parzen histogram of a bag's scores: the `disc` and `clair` poolers.
class ParzenPooler {
 public:
  /// The held-out bags choose the windows' width and the SVM's C.
  static ParzenPooler fit(const PoolerData& data);
  static ParzenPooler load(const TensorFile& file, const std::string& prefix = "pooler.");
  void save(TensorFile& file, const std::string& prefix = "pooler.") const;

  /// Above zero for stego. It is the mean of `image_score` over the bag, which may have any size
  /// but zero.
  double bag_score(std::span<const float> scores) const {
    return svm_.decision(windows_.histogram(scores));
  }
  double image_score(float score) const { return bag_score({&score, 1}); }
  const ParzenWindows& windows() const { return windows_; }

 private:
  ParzenPooler(ParzenWindows windows, LinearClassifier svm)
      : windows_(windows), svm_(std::move(svm)) {}

  ParzenWindows windows_;
  LinearClassifier svm_;
};

}  // namespace stegpool
