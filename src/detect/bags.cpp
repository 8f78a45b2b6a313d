#include "stegpool/detect/bags.h"

#include "stegpool/core/error.h"
#include "stegpool/core/parallel.h"

namespace stegpool {
namespace {

/// A value for each image, from `fill(bag, values)`.
template <class Fill>
Ragged<float> for_each_bag(const BagMembers& members, Fill fill) {
  auto filled = Ragged<float>::shaped_like(members);
  parallel_pieces(members.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t bag = begin; bag < end; ++bag) fill(bag, filled[bag]);
  });
  return filled;
}

}  // namespace

BagMembers draw_members(std::span<const std::size_t> pool, std::span<const std::size_t> sizes,
                        std::size_t count, Seed seed) {
  if (pool.empty() || sizes.empty()) throw Error("bags need at least one cover and one size");
  Random random(seed);
  std::vector<std::size_t> order(pool.begin(), pool.end());
  std::vector<std::size_t> bag;
  BagMembers members;
  while (members.size() < count) {
    bag.resize(sizes[random.below(sizes.size())]);
    for (std::size_t i = 0; i < bag.size(); ++i) {
      const std::size_t place = i % order.size();  // a shuffle, cut short or begun again
      std::swap(order[place], order[place + random.below(order.size() - place)]);
      bag[i] = order[place];
    }
    members.add(bag);
  }
  return members;
}

BagRates spread_messages(const ScoreTable& table, const BagMembers& members, const Sender& sender,
                         Seed seed) {
  if (sender.strategies.empty() || sender.payloads.empty()) {
    throw Error("stego bags need at least one strategy and one payload");
  }
  return for_each_bag(members, [&](std::size_t bag, std::span<float> rates) {
    std::vector<const ImageCurves*> curves;
    curves.reserve(rates.size());
    CoverSize total;
    for (const std::size_t cover : members[bag]) {
      curves.push_back(&table.curves(cover));
      total += curves.back()->size;
    }
    Random random(seed.with(bag));
    const Payload& payload = sender.payloads[random.below(sender.payloads.size())];
    const Strategy& rule = *sender.strategies[bag % sender.strategies.size()];
    const std::vector<double> shares =
        rule.shares(curves, payload.bits(total), {.seed = {random.next()}, .beta = sender.beta});
    for (std::size_t i = 0; i < rates.size(); ++i) {
      rates[i] = static_cast<float>(shares[i] / static_cast<double>(curves[i]->size.elements));
    }
  });
}

ScoreBags clean_scores(const ScoreTable& table, const BagMembers& members, std::size_t detector) {
  return for_each_bag(members, [&](std::size_t bag, std::span<float> scores) {
    for (std::size_t i = 0; i < scores.size(); ++i) {
      scores[i] = table.scores(members[bag][i], detector).front();
    }
  });
}

ScoreBags stego_scores(const ScoreTable& table, const BagMembers& members, const BagRates& rates,
                       Seed seed, std::size_t detector) {
  return for_each_bag(members, [&](std::size_t bag, std::span<float> scores) {
    Random random(seed.with(bag));
    for (std::size_t i = 0; i < scores.size(); ++i) {
      scores[i] = table.draw(members[bag][i], detector, rates[bag][i], random);
    }
  });
}

LabelledBags draw_bags(const ScoreTable& table, std::span<const std::size_t> pool,
                       std::span<const std::size_t> sizes, std::size_t count, const Sender& sender,
                       Seed seed, std::size_t detector) {
  const BagMembers members = draw_members(pool, sizes, count, seed.with("members"));
  const BagRates rates = spread_messages(table, members, sender, seed.with("spread"));
  return {.cover = clean_scores(table, members, detector),
          .stego = stego_scores(table, members, rates, seed.with("scores"), detector)};
}

}  // namespace stegpool
