#include "stegpool/cost/costs.h"

#include <algorithm>
#include <cassert>
#include <mutex>

#include "stegpool/core/error.h"
#include "stegpool/core/parallel.h"

namespace stegpool {
namespace {

// Without a branch and over a fixed length, so that compilers vectorise it.
bool any_at_limit(std::span<const std::int16_t> values, std::int16_t lowest, std::int16_t highest) {
  constexpr std::size_t kRun = 256;
  std::int16_t least = highest;
  std::int16_t most = lowest;
  const auto include = [&](std::int16_t value) {
    least = value < least ? value : least;
    most = value > most ? value : most;
  };
  for (; values.size() >= kRun; values = values.subspan(kRun)) {
    for (std::size_t i = 0; i < kRun; ++i) include(values[i]);
  }
  for (const std::int16_t value : values) include(value);
  return least <= lowest || most >= highest;
}

}  // namespace

Costs::Costs(Buffer<float> up, Buffer<float> down) : up_(std::move(up)), down_(std::move(down)) {
  if (up_.size() != down_.size()) {
    throw Error("there are {} costs for +1 but {} for -1", up_.size(), down_.size());
  }
}

void Costs::keep_within(std::span<const std::int16_t> values, int lowest, int highest) {
  assert(values.size() == size());
  std::once_flag separated;
  parallel_pieces(size(), std::size_t{1} << 18, [&](std::size_t begin, std::size_t end) {
    if (!any_at_limit(values.subspan(begin, end - begin), static_cast<std::int16_t>(lowest),
                      static_cast<std::int16_t>(highest))) {
      return;
    }
    std::call_once(separated, [&] {
      if (down_.empty()) down_ = up_;
    });
    for (std::size_t i = begin; i < end; ++i) {
      if (values[i] >= highest) up_[i] = kWetCost;
      if (values[i] <= lowest) down_[i] = kWetCost;
    }
  });
}

void Costs::make_wet(std::size_t begin, std::size_t end) {
  std::fill(up_.data() + begin, up_.data() + end, kWetCost);
  if (!down_.empty()) std::fill(down_.data() + begin, down_.data() + end, kWetCost);
}

Buffer<float> Costs::cheaper_direction() && {
  for (std::size_t i = 0; i < down_.size(); ++i) up_[i] = std::min(up_[i], down_[i]);
  return std::move(up_);
}

}  // namespace stegpool
