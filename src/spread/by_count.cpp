#include "stegpool/spread/by_count.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stegpool {
namespace {

double greedy_limit(const ImageCurves& image) {
  return std::min(image.capacity, static_cast<double>(image.size.elements));
}

std::vector<std::size_t> positions_in(BagCurves bag) {
  std::vector<std::size_t> positions(bag.size());
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

std::vector<std::size_t> random_order(BagCurves bag, Seed seed) {
  std::vector<std::size_t> order = positions_in(bag);
  Random(seed).shuffle(order);
  return order;
}

std::vector<double> equal_shares(BagCurves bag, std::vector<std::size_t> used, double bits) {
  // The smallest go first, so that what does not fit in them passes on to the larger ones.
  std::sort(used.begin(), used.end(),
            [&](std::size_t a, std::size_t b) { return bag[a]->capacity < bag[b]->capacity; });
  std::vector<double> shares(bag.size());
  std::size_t full = 0;
  const auto share = [&] { return bits / static_cast<double>(used.size() - full); };
  for (; full < used.size() && bag[used[full]]->capacity < share(); ++full) {
    bits -= shares[used[full]] = bag[used[full]]->capacity;
  }
  for (std::size_t i = full; i < used.size(); ++i) shares[used[i]] = share();
  return shares;
}

}  // namespace

double full_capacity(BagCurves bag) {
  double bits = 0;
  for (const ImageCurves* image : bag) bits += image->capacity;
  return bits;
}

double greedy_capacity(BagCurves bag) {
  double bits = 0;
  for (const ImageCurves* image : bag) bits += greedy_limit(*image);
  return bits;
}

std::vector<double> greedy_shares(BagCurves bag, double bits, const SpreadOptions& options) {
  std::vector<double> shares(bag.size());
  for (const std::size_t i : random_order(bag, options.seed)) {
    bits -= shares[i] = std::min(bits, greedy_limit(*bag[i]));
  }
  return shares;
}

std::vector<double> linear_shares(BagCurves bag, double bits, const SpreadOptions& /*options*/) {
  return equal_shares(bag, positions_in(bag), bits);
}

std::vector<double> uses_beta_shares(BagCurves bag, double bits, const SpreadOptions& options) {
  std::vector<std::size_t> used = random_order(bag, options.seed);
  // In binary, 0.28 * 25 is a little more than 7.
  const auto wanted =
      static_cast<std::size_t>(std::ceil(options.beta * static_cast<double>(bag.size()) - 1e-9));
  std::size_t count = 0;
  for (double room = 0; count < used.size() && (count < wanted || room < bits); ++count) {
    room += bag[used[count]]->capacity;
  }
  used.resize(count);
  return equal_shares(bag, std::move(used), bits);
}

}  // namespace stegpool
