#include "stegpool/net/optimiser.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "stegpool/core/error.h"
#include "stegpool/net/elementwise_kernel.h"

namespace stegpool::net {
namespace {
constexpr float kFirstDecay = 0.9F;
constexpr float kSecondDecay = 0.99F;
constexpr double kStatisticsShare = 0.02;
}  // namespace

void descend(Network& network, const Pass& pass, double rate) {
  add_scaled(static_cast<float>(-rate), pass.gradient(), network.parameters());
}

Adam::Adam(const Network& network, double weight_decay)
    : weight_decay_(weight_decay), first_(network.parameters().size(), 0), second_(first_) {}

void Adam::step(Network& network, std::span<const Pass> shards, double rate) {
  gradient_.assign(first_.size(), 0);
  for (const Pass& shard : shards) {
    add_scaled(1 / static_cast<float>(shards.size()), shard.gradient(), gradient_);
  }
  const auto steps = static_cast<double>(++steps_);
  const double unbiased =
      rate * std::sqrt(1 - std::pow(kSecondDecay, steps)) / (1 - std::pow(kFirstDecay, steps));
  for (const ParameterArray& array : network.arrays()) {
    float* values = network.parameters().data() + array.offset;
    const ConstValues gradient = std::span(gradient_).subspan(array.offset, array.size);
    if (array.is_statistic()) {
      // A plain mean at first, so that the starting values leave no trace.
      const auto share = static_cast<float>(std::max(kStatisticsShare, 1 / steps));
      for (std::size_t i = 0; i < array.size; ++i) values[i] += share * (gradient[i] - values[i]);
      continue;
    }
    const double decay = array.role == ParameterArray::Role::kWeights ? rate * weight_decay_ : 0;
    adam_update(
        {kFirstDecay, kSecondDecay, static_cast<float>(unbiased), static_cast<float>(1 - decay)},
        gradient, &first_[array.offset], &second_[array.offset], values);
  }
}

void Adam::save(TensorFile& file, const std::string& name) const {
  file.put(name + ".steps", std::vector<std::uint64_t>{steps_});
  file.put(name + ".first", first_);
  file.put(name + ".second", second_);
}

void Adam::restore(const TensorFile& file, const std::string& name) {
  const auto steps = file.get<std::uint64_t>(name + ".steps");
  const auto first = file.get<float>(name + ".first");
  const auto second = file.get<float>(name + ".second");
  if (steps.size() != 1 || first.size() != first_.size() || second.size() != first_.size()) {
    throw Error("the optimiser's state '{}' does not fit its network", name);
  }
  steps_ = steps.front();
  first_.assign(first.begin(), first.end());
  second_.assign(second.begin(), second.end());
}

double warm_cosine(double progress) {
  constexpr double kRise = 0.03;
  return std::min(1.0, progress / kRise) * (1 + std::cos(std::numbers::pi * progress)) / 2;
}

}  // namespace stegpool::net
