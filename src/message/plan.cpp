#include "stegpool/message/plan.h"

#include <algorithm>
#include <numeric>

#include "stegpool/core/files.h"
#include "stegpool/message/header.h"

namespace stegpool {
namespace {

constexpr double kFramingBits = 8 * kFramingBytes;

struct RoomTotal {
  double allowed_bits = 0;
  std::size_t longest = 0;

  void add(const CoverRoom& cover) {
    allowed_bits += cover.allowance - kFramingBits;
    longest += cover.longest;
  }
  std::size_t bytes() const {
    // The small term keeps a sum such as 0.1 + 0.7 from falling short of a whole byte.
    return static_cast<std::size_t>(
        std::clamp(allowed_bits / 8 + 1e-4, 0.0, static_cast<double>(longest)));
  }
};

template <class Value>
std::vector<std::size_t> largest_first(std::size_t count, const Value& value) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), value);
  return order;
}

/// Detectability grows with the sum of the squared payloads, (length / n + framing)^2 n, which is
/// least when each of the n parts is as long as its framing.
std::vector<std::size_t> covers_worth_using(std::span<const CoverRoom> covers, std::size_t length) {
  std::vector<std::size_t> order =
      largest_first(covers.size(), [&](std::size_t i) { return covers[i].allowance; });
  const std::size_t best = std::clamp<std::size_t>(length / kFramingBytes, 1, kMostParts);
  RoomTotal room;
  std::size_t count = 0;
  while (count < order.size() && (count < best || room.bytes() < length)) {
    room.add(covers[order[count++]]);
  }
  order.resize(count);
  return order;
}

/// The strategy shares out message and framing together, but only the images that it gives more
/// than a frame need one; a few rounds settle how many those are.
std::vector<double> shares_with_framing(BagCurves bag, std::size_t length, const Strategy& rule,
                                        const SpreadOptions& options) {
  std::vector<double> shares;
  auto frames = std::ssize(bag);
  for (int round = 0; round < 8; ++round) {
    const double bits =
        8 * static_cast<double>(length) + static_cast<double>(frames) * kFramingBits;
    shares = rule.shares(bag, std::min(bits, rule.capacity(bag)), options);
    const auto used = std::ranges::count_if(shares, [](double s) { return s > kFramingBits; });
    if (used == 0 || used == std::exchange(frames, used)) break;
  }
  return shares;
}

}  // namespace

std::size_t message_capacity(std::span<const CoverRoom> covers) {
  RoomTotal room;
  for (const CoverRoom& cover : covers) room.add(cover);
  return std::min(room.bytes(), kMaxFileBytes);
}

std::vector<PartPlan> plan_parts(std::span<const CoverRoom> covers, std::size_t length,
                                 const Strategy& rule, const SpreadOptions& options) {
  const std::vector<std::size_t> chosen = covers_worth_using(covers, length);
  std::vector<const ImageCurves*> bag;
  bag.reserve(chosen.size());
  for (const std::size_t i : chosen) bag.push_back(&covers[i].curves);
  const std::vector<double> shares = shares_with_framing(bag, length, rule, options);

  const auto wanted = [&](std::size_t i) { return std::max(shares[i] - kFramingBits, 0.0); };
  const std::vector<std::size_t> order =
      largest_first(shares.size(), [&](std::size_t i) { return shares[i]; });
  double total = 1e-9;
  for (const std::size_t i : order) total += wanted(i);
  std::vector<PartPlan> parts;
  std::size_t left = length;
  const auto give = [&](PartPlan& part, std::size_t bytes) {
    bytes = std::min({bytes, left, covers[part.cover].longest - part.bytes});
    part.bytes += bytes;
    left -= bytes;
  };
  for (const std::size_t i : order) {
    give(parts.emplace_back(PartPlan{chosen[i]}),
         static_cast<std::size_t>(static_cast<double>(length) * wanted(i) / total));
  }
  // First what rounding left over, then what full images could not take.
  for (PartPlan& part : parts) give(part, part.bytes > 0 ? 1 : 0);
  for (PartPlan& part : parts) give(part, left);

  if (length == 0) return {parts.front()};
  std::erase_if(parts, [](const PartPlan& part) { return part.bytes == 0; });
  std::ranges::sort(parts, {}, &PartPlan::cover);
  return parts;
}

}  // namespace stegpool
