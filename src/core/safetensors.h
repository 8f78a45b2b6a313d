#pragma once

#include <cstring>
#include <map>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "stegpool/core/files.h"

namespace stegpool {

/// Named arrays and text, stored in the safetensors format.
class TensorFile {
 public:
  using Shape = std::vector<std::size_t>;

  static TensorFile parse(ByteView file);
  Bytes serialise() const;

  /// Stores a contiguous range of numbers; without a shape, as a vector.
  template <class Range>
  void put(const std::string& name, const Range& values, Shape shape = {}) {
    const std::span view(values);
    if (shape.empty()) shape = {view.size()};
    put_bytes(name, type_name<typename decltype(view)::value_type>(), std::move(shape),
              bytes_of(view));
  }

  /// An Error if the array is missing or of another type.
  template <class T>
  std::vector<T> get(const std::string& name) const {
    const ByteView bytes = get_bytes(name, type_name<T>());
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }
  const Shape& shape(const std::string& name) const { return tensor(name).shape; }
  bool has(const std::string& name) const { return tensors_.contains(name); }

  void set_text(const std::string& key, std::string value) { text_[key] = std::move(value); }
  /// An Error if the key is missing.
  const std::string& text(const std::string& key) const;
  const std::map<std::string, std::string>& texts() const { return text_; }

  /// Every stored file says what it is, and in which version of that format.
  void set_format(std::string_view format, int version);
  /// The file's version. An Error if it is another kind of file, or newer than `newest`.
  int require_format(std::string_view format, int newest) const;

 private:
  struct Tensor {
    std::string type;
    Shape shape;
    Bytes bytes;
  };

  template <class T>
  static std::string type_name() {
    static_assert(std::is_arithmetic_v<T>);
    const char kind = std::is_floating_point_v<T> ? 'F' : std::is_signed_v<T> ? 'I' : 'U';
    return kind + std::to_string(8 * sizeof(T));
  }
  const Tensor& tensor(const std::string& name) const;
  void put_bytes(const std::string& name, std::string type, Shape shape, ByteView bytes);
  ByteView get_bytes(const std::string& name, std::string_view type) const;

  std::map<std::string, Tensor> tensors_;
  std::map<std::string, std::string> text_;
};

}  // namespace stegpool
