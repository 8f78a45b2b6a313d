#include "stegpool/net/loss.h"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace stegpool::net {
namespace {

struct LossTerm {
  float value;
  float slope;
};

template <class Term>
double mean_loss(const Tensor& outputs, std::span<const float> targets, Tensor& gradient,
                 Term term) {
  assert(targets.size() == outputs.shape().size() && gradient.shape() == outputs.shape());
  const float share = 1 / static_cast<float>(outputs.shape().batch);
  double total = 0;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const LossTerm found = term(outputs.data()[i], targets[i]);
    total += found.value;
    gradient.data()[i] = share * found.slope;
  }
  return share * total;
}

}  // namespace

double squared_error(const Tensor& outputs, std::span<const float> targets, Tensor& gradient) {
  return mean_loss(outputs, targets, gradient, [](float output, float target) {
    return LossTerm{(output - target) * (output - target) / 2, output - target};
  });
}

double squared_hinge(const Tensor& outputs, std::span<const float> targets, Tensor& gradient) {
  return mean_loss(outputs, targets, gradient, [](float output, float target) {
    const float gap = 1 - output * target;
    const float short_by = (gap + std::abs(gap)) / 2;  // max(gap, 0), with no branch to mispredict
    return LossTerm{short_by * short_by / 2, -short_by * target};
  });
}

double logistic_loss(const Tensor& outputs, std::span<const float> targets, Tensor& gradient) {
  return mean_loss(outputs, targets, gradient, [](float output, float target) {
    const float margin = output * target;
    return LossTerm{std::max(-margin, 0.0F) + std::log1p(std::exp(-std::abs(margin))),
                    -target / (1 + std::exp(margin))};
  });
}

}  // namespace stegpool::net
