#include "stegpool/core/buffer.h"

#include <gtest/gtest.h>

#include <set>

namespace stegpool {
namespace {

TEST(Buffer, IsAlignedAtEverySize) {
  for (std::size_t bytes = 1; bytes < 10'000'000; bytes = 3 * bytes + 1) {
    const Buffer<std::uint8_t> buffer(bytes, 1);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer.data()) % 64, 0U);
  }
}

TEST(Buffer, ReusesTheLastImagesMemoryWhileSmallResultsPileUp) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer holds freed memory back";
#endif
  std::set<const float*> places;
  std::vector<Bytes> results;
  for (int image = 0; image < 300; ++image) {
    const Buffer<float> values(250'000);
    const Buffer<float> costs(250'000);
    places.insert({values.data(), costs.data()});
    for (std::size_t bytes = 8; bytes < 200; bytes += 16) results.emplace_back(bytes);
  }
  EXPECT_LT(places.size(), 20U);
}

}  // namespace
}  // namespace stegpool
