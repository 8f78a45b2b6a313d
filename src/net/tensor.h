#pragma once

#include <cstddef>
#include <span>

#include "stegpool/core/buffer.h"

namespace stegpool::net {

/// A batch of images, channels last. A batch of plain vectors has a height and a width of 1.
struct Shape {
  std::size_t batch = 0;
  std::size_t height = 1;
  std::size_t width = 1;
  std::size_t channels = 0;

  /// A row is the channels of one position.
  std::size_t rows() const { return batch * height * width; }
  std::size_t size() const { return rows() * channels; }
  bool operator==(const Shape&) const = default;
};

class Tensor {
 public:
  /// Keeps the memory where it can. The values are not initialised.
  void reshape(const Shape& shape) {
    shape_ = shape;
    if (values_.size() < shape.size()) values_ = Buffer<float>(shape.size());
  }

  const Shape& shape() const { return shape_; }
  float* data() { return values_.data(); }
  const float* data() const { return values_.data(); }
  std::span<float> values() { return {data(), shape_.size()}; }
  std::span<const float> values() const { return {data(), shape_.size()}; }
  /// One member of the batch.
  std::span<float> item(std::size_t i) { return {data() + i * item_size(), item_size()}; }
  std::span<const float> item(std::size_t i) const {
    return {data() + i * item_size(), item_size()};
  }

 private:
  std::size_t item_size() const { return shape_.height * shape_.width * shape_.channels; }

  Shape shape_;
  Buffer<float> values_;
};

}  // namespace stegpool::net
