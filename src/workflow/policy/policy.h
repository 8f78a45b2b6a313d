#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "stegpool/cost/costs.h"
#include "stegpool/embed/matrix_code.h"
#include "stegpool/image/pixels.h"
#include "stegpool/net/network.h"

namespace stegpool {

/// The policy network of Wu et al., figure 6: it says where to embed in a pixel image, as the cost
/// of changing each sample by +-1. A trellis code follows the costs, so the receiver needs neither
/// the cover nor the policy.
struct Policy {
  net::Network network;        ///< from one channel's samples to the logarithms of their costs
  std::string training;        ///< how it was made, as JSON
  std::vector<Digest> covers;  ///< that it was trained on, sorted

  /// What the network's input is multiplied by, for samples of 8 bits.
  static constexpr float kGain = 0.25F;
  /// How far it looks from a sample, and so how much wider its input is on each side.
  std::size_t reach() const;

  /// In the layout of the samples, each channel by itself. Leaving [0, max_value] is wet.
  Costs costs(const Pixels& image) const;

  Bytes serialise() const;
  static Policy parse(ByteView bytes);
};

/// The cost that one of the network's outputs stands for.
float policy_cost(float output);

/// From a file of `net train policy`, or the built-in one for an empty path. Errors name the file.
Policy read_policy(const Path& path = {});

/// Joins the policy to an embedding network. `coded` is what the trellis code wants `samples` to
/// become. `coder` is given each sample with the bit that it must carry and writes the lowest bit;
/// the higher bits follow the code's choice of +1 or -1. A UsageError unless the coder's k is 1.
void write_through(const MatrixCoder& coder, std::span<const std::int16_t> coded,
                   std::span<std::uint16_t> samples);

}  // namespace stegpool
