#pragma once

#include <span>
#include <vector>

#include "stegpool/net/pass.h"
#include "stegpool/workflow/policy/grey_covers.h"

namespace stegpool {

/// The network that a policy is trained against, and that a fresh one judges it with: from a grey
/// image of any size to the log-odds that it was embedded in.
net::Network new_pixel_detector(Seed seed);

/// What its input is multiplied by.
inline constexpr float kDetectorGain = 0.5F;
inline constexpr double kDetectorRate = 0.004;
inline constexpr double kDetectorDecay = 0.02;

/// A training step is this many shards of cover and stego pairs, whatever the number of threads.
inline constexpr std::size_t kDetectorShards = 2;
inline constexpr std::size_t kPairsInShard = 4;

std::vector<net::Pass> shard_passes(const net::Network& network);

/// What the detector made of a batch.
struct PairsOutcome {
  double error = 0;          ///< the share of images on the wrong side of 0
  std::vector<float> pulls;  ///< the loss's gradient by each score, which is never 0
};

/// Runs the pass forward and backward on its input, in which each cover is followed by its stego.
PairsOutcome learn_from_pairs(net::Pass& pass, net::Statistics statistics, net::Gradients wanted);

std::vector<float> pixel_detector_scores(const net::Network& detector,
                                         std::span<const GreyImage> images);

}  // namespace stegpool
