#include "stegpool/spread/by_level.h"

#include <algorithm>
#include <limits>

#include "stegpool/core/error.h"

namespace stegpool {
namespace {

double bits_at(const ImageCurves& image, CurveChoice curve, int step) {
  return std::min<double>((image.*curve).at(step), image.capacity);
}

double bag_bits_at(BagCurves bag, CurveChoice curve, int step) {
  double bits = 0;
  for (const ImageCurves* image : bag) bits += bits_at(*image, curve, step);
  return bits;
}

}  // namespace

double level_capacity(BagCurves bag, CurveChoice curve) {
  double bits = 0;
  for (const ImageCurves* image : bag) {
    if ((image->*curve).bits.empty()) throw Error("an image was not measured for this strategy");
    bits += std::min<double>((image->*curve).bits.back(), image->capacity);
  }
  return bits;
}

std::vector<double> shares_at_equal_level(BagCurves bag, CurveChoice curve, double bits) {
  int low = std::numeric_limits<int>::max();
  int high = std::numeric_limits<int>::min();
  for (const ImageCurves* image : bag) {
    const PayloadCurve& own = image->*curve;
    low = std::min(low, own.first_step);
    high = std::max(high, own.first_step + static_cast<int>(own.bits.size()));
  }
  while (high - low > 1) {
    const int middle = low + (high - low) / 2;
    (bag_bits_at(bag, curve, middle) < bits ? low : high) = middle;
  }
  // Between two steps every curve is a straight line, so the shares add up exactly.
  const double below = bag_bits_at(bag, curve, low);
  const double part = (bits - below) / (bag_bits_at(bag, curve, high) - below);
  std::vector<double> shares;
  shares.reserve(bag.size());
  for (const ImageCurves* image : bag) {
    const double from = bits_at(*image, curve, low);
    const double to = bits_at(*image, curve, high);
    shares.push_back(std::min(from + part * (to - from), to));
  }
  return shares;
}

}  // namespace stegpool
