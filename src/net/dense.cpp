#include <cblas.h>

#include <algorithm>

#include "stegpool/net/elementwise_kernel.h"
#include "stegpool/net/operation.h"

namespace stegpool::net {
namespace {

/// A single row takes BLAS's vector routines, which cost a tenth of a product's set-up.
class Dense final : public Operation {
 public:
  explicit Dense(std::size_t width) : width_(width), outputs_(static_cast<int>(width)) {
    // Parallel loops own the cores, and a split product would round differently.
    [[maybe_unused]] static const bool serial = (openblas_set_num_threads(1), true);
  }

  void forward(const float* weights, const Tensor& in, Statistics /*statistics*/,
               Tensor& out) override {
    Shape shape = in.shape();
    const int rows = static_cast<int>(shape.rows());
    const int inputs = static_cast<int>(shape.channels);
    const std::span bias(weights + shape.channels * width_, width_);
    shape.channels = width_;
    out.reshape(shape);
    if (rows == 1) {
      std::ranges::copy(bias, out.data());
      cblas_sgemv(CblasRowMajor, CblasTrans, inputs, outputs_, 1, weights, outputs_, in.data(), 1,
                  1, out.data(), 1);
    } else {
      // Adding to a matrix of biases would take OpenBLAS up to ten times as long on narrow layers.
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, outputs_, inputs, 1, in.data(),
                  inputs, weights, outputs_, 0, out.data(), outputs_);
      add_bias(bias, out.values());
    }
  }

  void backward(const float* weights, const Tensor& in, const Tensor& out_gradient, float* gradient,
                Tensor* in_gradient) override {
    if (gradient != nullptr) to_parameters(in, out_gradient, gradient);
    if (in_gradient != nullptr) to_input(weights, out_gradient, *in_gradient);
  }

 private:
  /// Many rows at a time, so that the vectors are full however narrow the layer is.
  void add_bias(ConstValues bias, Values out) {
    biases_.resize(width_ * round_up(divide_up(512, width_), 16));
    repeat_row(bias, biases_);
    for (std::size_t i = 0; i < out.size(); i += biases_.size()) {
      add_scaled(1, biases_, out.subspan(i, std::min(biases_.size(), out.size() - i)));
    }
  }

  void to_parameters(const Tensor& in, const Tensor& out_gradient, float* gradient) const {
    const int rows = static_cast<int>(in.shape().rows());
    const int inputs = static_cast<int>(in.shape().channels);
    const std::size_t weight_count = in.shape().channels * width_;
    if (rows == 1) {
      std::fill_n(gradient, weight_count, 0.0F);
      cblas_sger(CblasRowMajor, inputs, outputs_, 1, in.data(), 1, out_gradient.data(), 1, gradient,
                 outputs_);
    } else {
      cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, inputs, outputs_, rows, 1, in.data(),
                  inputs, out_gradient.data(), outputs_, 0, gradient, outputs_);
    }
    sum_columns(out_gradient.values(), {gradient + weight_count, width_});
  }

  void to_input(const float* weights, const Tensor& out_gradient, Tensor& in_gradient) const {
    const int rows = static_cast<int>(in_gradient.shape().rows());
    const int inputs = static_cast<int>(in_gradient.shape().channels);
    if (rows == 1) {
      cblas_sgemv(CblasRowMajor, CblasNoTrans, inputs, outputs_, 1, weights, outputs_,
                  out_gradient.data(), 1, 0, in_gradient.data(), 1);
    } else {
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, inputs, outputs_, 1,
                  out_gradient.data(), outputs_, weights, outputs_, 0, in_gradient.data(), inputs);
    }
  }

  std::size_t width_;
  int outputs_;  ///< the same, as BLAS takes it
  Buffer<float> biases_;
};

}  // namespace

std::unique_ptr<Operation> make_dense(const Layer& layer) {
  return std::make_unique<Dense>(layer.width);
}

}  // namespace stegpool::net
