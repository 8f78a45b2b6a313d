#pragma once

#include <span>
#include <vector>

#include "stegpool/core/matrix.h"

namespace stegpool {

struct LinearClassifier {
  std::vector<double> weights;
  double bias = 0;

  /// Above zero for the positive class.
  double decision(std::span<const float> row) const;
};

/// Linear support vector machines, one for each C in `costs`. Each minimises
/// |w|^2 / 2 + C * sum of max(0, 1 - y (w.x + bias))^2, which is liblinear's default loss.
///
/// The finite Newton method (Keerthi and DeCoste 2005) suits many dense rows of few columns, and a
/// study fits thousands of these. Each fit starts from the last, so give `costs` in rising order.
std::vector<LinearClassifier> fit_svms(std::span<const float> negatives,
                                       std::span<const float> positives, std::size_t width,
                                       std::span<const double> costs);

}  // namespace stegpool
