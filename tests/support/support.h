#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "stegpool/core/error.h"
#include "stegpool/core/files.h"
#include "stegpool/core/random.h"
#include "stegpool/image/plane.h"

namespace stegpool::test {

/// A path in the source tree, such as "samples".
Path source_path(const Path& relative);

/// A path below $STEGPOOL_TEST_DATA; call SKIP_WITHOUT_TEST_DATA() first.
Path data_path(const Path& relative);
bool has_test_data();

/// Runs `check` once on each vector target that this processor has.
void on_every_target(const std::function<void()>& check);

/// Coefficients with a photograph's statistics, smooth in places and textured in others, under an
/// asymmetric quantisation table.
CoefficientPlane synthetic_plane(std::size_t width, std::size_t height, Seed seed);

class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }

 private:
  Path path_;
};

/// The message of the Error that `job` throws, or "no error".
std::string error_from(const std::function<void()>& job);

}  // namespace stegpool::test

#define SKIP_WITHOUT_TEST_DATA() \
  if (!::stegpool::test::has_test_data()) GTEST_SKIP() << "STEGPOOL_TEST_DATA is not set"

#define EXPECT_ERROR(statement, words) \
  EXPECT_THAT(::stegpool::test::error_from([&] { statement; }), ::testing::HasSubstr(words))
