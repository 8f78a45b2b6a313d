#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include "stegpool/core/digest.h"

namespace stegpool {

/// SplitMix64's output function.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}
inline constexpr std::uint64_t kGoldenGamma = 0x9e3779b97f4a7c15;

/// The root of a tree of independent random streams. Each piece of work derives its own seed, as in
/// `seed.with("embed").with(digest(image))`, so results depend on neither threads nor file order.
struct Seed {
  std::uint64_t value = 0;
  constexpr Seed with(std::uint64_t number) const {
    return {scramble(scramble(value + kGoldenGamma) + number)};
  }
  Seed with(const Digest& content) const { return with(content.high).with(content.low); }
  Seed with(std::string_view purpose) const { return with(digest_of(purpose)); }
};

/// SplitMix64, with draws that are the same in every standard library. Not for secrets.
class Random {
 public:
  explicit Random(Seed seed) : state_(scramble(seed.value)) {}

  std::uint64_t next() { return scramble(state_ += kGoldenGamma); }
  /// In [0, bound).
  std::size_t below(std::size_t bound) {
    return static_cast<std::size_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }
  /// In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  double normal();

  template <class Range>
  void shuffle(Range&& items) {
    for (std::size_t i = std::size(items); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }
  /// `count` distinct numbers below `bound`, in random order.
  std::vector<std::size_t> sample(std::size_t bound, std::size_t count);

 private:
  std::uint64_t state_;
};

}  // namespace stegpool
