#pragma once

#include <span>
#include <vector>

#include "stegpool/detect/ragged.h"
#include "stegpool/detect/score_table.h"
#include "stegpool/spread/strategies.h"

namespace stegpool {

/// The rows of a score table that make up each bag.
using BagMembers = Ragged<std::size_t>;
/// The payload of each image of each bag, in bpc.
using BagRates = Ragged<float>;

/// Who sends the stego bags. Each bag takes a payload at random, and the strategies take turns.
struct Sender {
  std::vector<const Strategy*> strategies;
  std::vector<Payload> payloads;  ///< rates are over the whole bag
  double beta = 0.5;
};

/// `count` bags from the rows in `pool`, each with one of `sizes` at random. A bag repeats an image
/// only if it is larger than the pool.
BagMembers draw_members(std::span<const std::size_t> pool, std::span<const std::size_t> sizes,
                        std::size_t count, Seed seed);

/// The same seed gives each bag the same payload under any strategies. An Error if one does not
/// fit.
BagRates spread_messages(const ScoreTable& table, const BagMembers& members, const Sender& sender,
                         Seed seed);

ScoreBags clean_scores(const ScoreTable& table, const BagMembers& members,
                       std::size_t detector = 0);
ScoreBags stego_scores(const ScoreTable& table, const BagMembers& members, const BagRates& rates,
                       Seed seed, std::size_t detector = 0);

/// All of the above: `count` clean bags, and the same bags with a message.
LabelledBags draw_bags(const ScoreTable& table, std::span<const std::size_t> pool,
                       std::span<const std::size_t> sizes, std::size_t count, const Sender& sender,
                       Seed seed, std::size_t detector = 0);

}  // namespace stegpool
