#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace stegpool {

/// Lists of any lengths in one array: here, a value for each image of each bag.
template <class T>
class Ragged {
 public:
  Ragged() = default;
  /// Zeros, in lists as long as those of `shape`.
  template <class U>
  static Ragged shaped_like(const Ragged<U>& shape) {
    Ragged made;
    made.values_.resize(shape.values().size());
    for (std::size_t i = 0; i < shape.size(); ++i) {
      made.starts_.push_back(made.starts_.back() + shape[i].size());
    }
    return made;
  }

  void add(std::span<const T> list) {
    values_.insert(values_.end(), list.begin(), list.end());
    starts_.push_back(values_.size());
  }
  std::size_t size() const { return starts_.size() - 1; }
  std::span<const T> values() const { return values_; }
  std::span<const T> operator[](std::size_t i) const {
    return values().subspan(starts_[i], starts_[i + 1] - starts_[i]);
  }
  std::span<T> operator[](std::size_t i) {
    return std::span(values_).subspan(starts_[i], starts_[i + 1] - starts_[i]);
  }
  bool operator==(const Ragged&) const = default;

 private:
  std::vector<T> values_;
  std::vector<std::size_t> starts_{0};
};

/// The detector's score for each image of each bag.
using ScoreBags = Ragged<float>;

/// Clean bags, and bags that carry a message.
struct LabelledBags {
  ScoreBags cover, stego;
};

}  // namespace stegpool
