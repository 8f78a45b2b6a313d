#include "stegpool/image/quality.h"

#include <algorithm>

namespace stegpool {
namespace {

// ITU-T T.81, table K.1.
constexpr QuantTable kTableAtQuality50 = {
    16, 11, 10, 16, 24,  40,  51,  61,  12, 12, 14, 19, 26,  58,  60,  55,
    14, 13, 16, 24, 40,  57,  69,  56,  14, 17, 22, 29, 51,  87,  80,  62,
    18, 22, 37, 56, 68,  109, 103, 77,  24, 35, 55, 64, 81,  104, 113, 92,
    49, 64, 78, 87, 103, 121, 120, 101, 72, 92, 95, 98, 112, 100, 103, 99};

}  // namespace

std::optional<int> standard_quality(const QuantTable& table) {
  for (int quality = 100; quality >= 1; --quality) {
    const int percent = quality < 50 ? 5000 / quality : 200 - 2 * quality;
    // Baseline files cap their steps at 255.
    const auto matches = [&](int base, int step) {
      const int scaled = std::max((base * percent + 50) / 100, 1);
      return step == scaled || step == std::min(scaled, 255);
    };
    if (std::equal(kTableAtQuality50.begin(), kTableAtQuality50.end(), table.begin(), matches)) {
      return quality;
    }
  }
  return std::nullopt;
}

}  // namespace stegpool
