#include <algorithm>
#include <cmath>
#include <vector>

#include "stegpool/net/elementwise_kernel.h"
#include "stegpool/net/operation.h"

namespace stegpool::net {
namespace {

/// Its arrays are scale, shift, running mean and running variance. In place of a gradient, the last
/// two get the statistics that were used, towards which the optimiser moves them.
class Norm final : public Operation {
 public:
  void forward(const float* parameters, const Tensor& in, Statistics statistics,
               Tensor& out) override {
    const std::size_t n = in.shape().channels;
    statistics_ = statistics;
    mean_.assign(parameters + 2 * n, parameters + 3 * n);
    variance_.assign(parameters + 3 * n, parameters + 4 * n);
    if (statistics == Statistics::kBatch) measure(in);
    gain_.resize(n);
    std::vector<float> shift(n);
    for (std::size_t c = 0; c < n; ++c) {
      gain_[c] = parameters[c] * inverse_spread(c);
      shift[c] = parameters[n + c] - gain_[c] * mean_[c];
    }
    out.reshape(in.shape());
    scale_columns(in.values(), gain_, shift, out.values());
  }

  void backward(const float* /*parameters*/, const Tensor& in, const Tensor& out_gradient,
                float* gradient, Tensor* in_gradient) override {
    const std::size_t n = in.shape().channels;
    std::vector<float> by_shift(n);
    std::vector<float> by_scale(n);
    sum_centred_products(out_gradient.values(), in.values(), mean_, by_shift, by_scale);
    for (std::size_t c = 0; c < n; ++c) by_scale[c] *= inverse_spread(c);
    if (gradient != nullptr) {
      for (const auto* part : {&by_scale, &by_shift, &mean_, &variance_}) {
        gradient = std::copy(part->begin(), part->end(), gradient);
      }
    }
    if (in_gradient == nullptr) return;
    // A batch's own statistics move with each input, which adds a term that is linear in it.
    const float share =
        statistics_ == Statistics::kBatch ? 1 / static_cast<float>(in.shape().rows()) : 0;
    std::vector<float> slope(n);
    std::vector<float> shift(n);
    for (std::size_t c = 0; c < n; ++c) {
      slope[c] = -share * gain_[c] * by_scale[c] * inverse_spread(c);
      shift[c] = -share * gain_[c] * by_shift[c] - slope[c] * mean_[c];
    }
    mix_columns(out_gradient.values(), gain_, in.values(), slope, shift, in_gradient->values());
  }

 private:
  float inverse_spread(std::size_t channel) const {
    return 1 / std::sqrt(variance_[channel] + 1e-5F);
  }

  /// In one pass: the variance is the mean of x (x - centre), less mean (mean - centre).
  void measure(const Tensor& in) {
    const std::vector<float> centre = mean_;
    sum_centred_products(in.values(), in.values(), centre, mean_, variance_);
    const auto rows = static_cast<float>(in.shape().rows());
    for (std::size_t c = 0; c < centre.size(); ++c) {
      mean_[c] /= rows;
      variance_[c] = std::max(0.0F, variance_[c] / rows - mean_[c] * (mean_[c] - centre[c]));
    }
  }

  Statistics statistics_ = Statistics::kRunning;
  std::vector<float> mean_, variance_, gain_;
};

class Mean final : public Operation {
 public:
  void forward(const float* /*parameters*/, const Tensor& in, Statistics /*statistics*/,
               Tensor& out) override {
    out.reshape({.batch = in.shape().batch, .channels = in.shape().channels});
    for (std::size_t i = 0; i < in.shape().batch; ++i) sum_columns(in.item(i), out.item(i));
    for (float& sum : out.values()) sum /= area(in);
  }

  void backward(const float* /*parameters*/, const Tensor& in, const Tensor& out_gradient,
                float* /*gradient*/, Tensor* in_gradient) override {
    if (in_gradient == nullptr) return;
    for (std::size_t i = 0; i < in.shape().batch; ++i) {
      std::vector<float> row(out_gradient.item(i).begin(), out_gradient.item(i).end());
      for (float& value : row) value /= area(in);
      repeat_row(row, in_gradient->item(i));
    }
  }

 private:
  static float area(const Tensor& in) {
    return static_cast<float>(in.shape().height * in.shape().width);
  }
};

}  // namespace

std::unique_ptr<Operation> make_norm() { return std::make_unique<Norm>(); }
std::unique_ptr<Operation> make_mean() { return std::make_unique<Mean>(); }

}  // namespace stegpool::net
