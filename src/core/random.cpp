#include "stegpool/core/random.h"

#include <cassert>
#include <cmath>
#include <numbers>

namespace stegpool {

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

std::vector<std::size_t> Random::sample(std::size_t bound, std::size_t count) {
  assert(count <= bound);
  // Floyd's algorithm: one draw for each number chosen.
  std::vector<bool> taken(bound);
  std::vector<std::size_t> chosen;
  chosen.reserve(count);
  for (std::size_t last = bound - count; last < bound; ++last) {
    const std::size_t drawn = below(last + 1);
    chosen.push_back(taken[drawn] ? last : drawn);
    taken[chosen.back()] = true;
  }
  shuffle(chosen);
  return chosen;
}

}  // namespace stegpool
