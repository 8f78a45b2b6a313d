#pragma once

#include <span>
#include <string>
#include <vector>

#include "stegpool/core/random.h"
#include "stegpool/core/safetensors.h"
#include "stegpool/net/layer.h"

namespace stegpool::net {

/// A named part of a network's parameters.
struct ParameterArray {
  enum class Role {
    kWeights,   ///< [inputs][outputs], or [row][column][inputs][outputs]
    kBias,      ///< also a normalisation's shift
    kScale,     ///< of a normalisation
    kMean,      ///< a running statistic, which is measured and not learned
    kVariance,  ///< likewise
  };
  std::size_t layer = 0;
  Role role = Role::kWeights;
  std::vector<std::size_t> shape;
  std::size_t offset = 0;
  std::size_t size = 0;

  bool is_statistic() const { return role == Role::kMean || role == Role::kVariance; }
};

/// A chain of layers, with all their parameters in one array. A Pass runs it.
class Network {
 public:
  /// With random weights, scaled so that each layer keeps its input's variance.
  Network(std::size_t inputs, std::vector<Layer> layers, Seed seed);

  /// `name` tells the networks of one file apart. The file's owner sets its format and version.
  void save(TensorFile& file, const std::string& name) const;
  static Network load(const TensorFile& file, const std::string& name);

  std::size_t inputs() const { return inputs_; }
  std::size_t outputs() const { return outputs_; }
  std::span<const Layer> layers() const { return layers_; }
  std::span<const ParameterArray> arrays() const { return arrays_; }
  std::span<float> parameters() { return parameters_; }
  std::span<const float> parameters() const { return parameters_; }
  /// Where a layer's arrays start. They follow each other in the order of `arrays()`.
  std::size_t offset_of(std::size_t layer) const { return layer_offsets_[layer]; }

 private:
  /// Lays the arrays out, without allocating them.
  Network(std::size_t inputs, std::vector<Layer> layers);
  void add_array(ParameterArray::Role role, std::vector<std::size_t> shape);
  std::size_t laid_out() const;

  std::size_t inputs_;
  std::size_t outputs_;
  std::vector<Layer> layers_;
  std::vector<std::size_t> layer_offsets_;
  std::vector<ParameterArray> arrays_;
  Buffer<float> parameters_;
};

}  // namespace stegpool::net
