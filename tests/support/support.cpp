#include "support/support.h"

#include <cmath>
#include <cstdlib>

#include "stegpool/core/vector_targets.h"

namespace stegpool::test {

Path source_path(const Path& relative) { return STEGPOOL_SOURCE_DIR / relative; }

bool has_test_data() {
  const char* folder = std::getenv("STEGPOOL_TEST_DATA");
  return folder != nullptr && *folder != '\0';
}

Path data_path(const Path& relative) { return std::getenv("STEGPOOL_TEST_DATA") / relative; }

void on_every_target(const std::function<void()>& check) {
  for (const std::string& target : vector_targets()) {
    SCOPED_TRACE(target);
    use_vector_target(target);
    check();
  }
  use_vector_target("");
}

CoefficientPlane synthetic_plane(std::size_t width, std::size_t height, Seed seed) {
  CoefficientPlane plane{.width = width, .height = height};
  for (std::size_t k = 0; k < kBlockSize; ++k) plane.quant[k] = 6 + 5 * (k / 8) + 3 * (k % 8);
  Random random(seed);
  const double phase = 6 * random.uniform();
  const double contrast = 0.5 + random.uniform();
  for (std::size_t row = 0; row < plane.block_rows(); ++row) {
    for (std::size_t col = 0; col < plane.block_cols(); ++col) {
      const double wave = std::sin(phase + 0.3 * static_cast<double>(row)) *
                          std::cos(phase + 0.2 * static_cast<double>(col));
      const double texture = contrast * 40 * std::exp(1.5 * wave);
      for (std::size_t k = 0; k < kBlockSize; ++k) {
        const std::size_t frequency = k / 8 + k % 8;
        const double value =
            k == 0 ? 400 * wave : texture * random.normal() / static_cast<double>(frequency);
        plane.coefficients.push_back(
            static_cast<std::int16_t>(std::lround(value / plane.quant[k])));
      }
    }
  }
  return plane;
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "stegpool-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make a temporary folder");
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string error_from(const std::function<void()>& job) {
  try {
    job();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace stegpool::test
