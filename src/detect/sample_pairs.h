#pragma once

// Sample-pairs analysis (Dumitrescu, Wu, Wang 2003) estimates how much was embedded by replacing
// lowest bits. It does not see embedding that adds +-1. docs/sample-pairs.md has the error rates.

#include <cstdint>
#include <span>
#include <string_view>

#include "stegpool/image/pixels.h"

namespace stegpool {

/// Over the horizontal pairs (u, v) of each channel. Pairs with one of the two lowest or two
/// highest levels are left out: clipping piles samples up there, which looks like embedding.
struct PairCounts {
  std::uint64_t pairs = 0;  ///< P
  std::uint64_t equal = 0;
  std::uint64_t rising_to_even = 0;  ///< X: v is even and u < v, or v is odd and u > v
  std::uint64_t close = 0;           ///< G: u and v differ at most in the lowest bit
  bool operator==(const PairCounts&) const = default;
};

PairCounts count_pairs(const Pixels& image);

struct SamplePairsEstimate {
  double rate = 0;            ///< in bits per sample; noise can make it negative
  double bits = 0;            ///< the rate over the whole image
  double standard_error = 1;  ///< of the rate, for a clean image
  double bias_bound = 0;      ///< how much of the rate the image's source could explain
  /// Why the image cannot be judged, with the next step; empty if it can.
  std::string_view obstacle;

  /// Standard errors by which the rate exceeds the bias bound. Higher is more suspicious.
  double score() const { return (rate - bias_bound) / standard_error; }
};

SamplePairsEstimate sample_pairs(const Pixels& image);

/// A conservative chance that clean images look as suspicious as these, whether a message is spread
/// over all or sits in one. Estimates with an obstacle are ignored, and none at all gives 1. Pass
/// identical images once (see `digest`).
double sample_pairs_p_value(std::span<const SamplePairsEstimate> bag);

}  // namespace stegpool
