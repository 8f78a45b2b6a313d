#pragma once

#include <span>
#include <vector>

#include "stegpool/net/network.h"
#include "stegpool/workflow/policy/grey_covers.h"

namespace stegpool {

/// Covers, each with its stego image.
struct GreyPairs {
  std::span<const GreyImage> covers, stegos;

  std::size_t size() const { return covers.size(); }
  GreyPairs part(std::size_t first, std::size_t count) const {
    return {covers.subspan(first, count), stegos.subspan(first, count)};
  }
};

/// What a detector is trained on, what sets its threshold, and what it is tested on.
struct JudgeData {
  GreyPairs fitted, held_out, tested;
};

/// For each tested pair, the share of its two images that the detector got wrong.
using PairMistakes = std::vector<double>;

/// A detector network after `steps` on small crops, for `network_mistakes` to go on from.
net::Network warmed_up_detector(const GreyPairs& pairs, std::size_t steps, Seed seed);
/// Trains on: `steps` on small crops, then a quarter as many on crops of twice the side.
PairMistakes network_mistakes(net::Network detector, const JudgeData& data, std::size_t steps,
                              Seed seed);

/// Of ridge regression on `cooccurrences`, a detector that no policy was trained against.
PairMistakes cooccurrence_mistakes(const JudgeData& data, Seed seed);

/// With the threshold that makes the fewest mistakes on the held-out scores. In both lists, each
/// cover's score is followed by its stego image's.
PairMistakes thresholded_mistakes(std::span<const float> held_out, std::span<const float> tested);

}  // namespace stegpool
