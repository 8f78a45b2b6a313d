#include "stegpool/core/parallel.h"

#include <atomic>
#include <set>

#include "stegpool/core/interrupt.h"
#include "support/support.h"

namespace stegpool {
namespace {

TEST(Parallel, StreamsResultsInOrder) {
  for (const std::size_t threads : {1, 2, 5}) {
    std::size_t next = 0;
    with_threads(threads, [&] {
      EXPECT_EQ(thread_count(), threads);
      parallel_in_order(
          300, [](std::size_t i) { return i * i; },
          [&](std::size_t i, std::size_t square) {
            EXPECT_EQ(i, next++);
            EXPECT_EQ(square, i * i);
          });
    });
    EXPECT_EQ(next, 300);
  }
}

TEST(Parallel, FinishesInnerLoopsWhenAnOuterItemThrows) {
  const auto outer = [](std::size_t i) {
    if (i == 3) throw Error("item three");
    std::atomic<int> done = 0;
    parallel_for(2000, [&](std::size_t /*inner*/) { ++done; });
    EXPECT_EQ(done, 2000);
  };
  EXPECT_ERROR(with_threads(4, [&] { parallel_for(8, outer); }), "item three");
}

TEST(Parallel, StopsOnAnInterrupt) {
  std::atomic<int> done = 0;
  const auto interrupting = [&](std::size_t /*item*/) {
    ++done;
    request_interrupt();
  };
  EXPECT_THROW(parallel_for(10000, interrupting), Interrupted);
  clear_interrupt();
  EXPECT_LE(done, thread_count());
}

TEST(Random, SamplesDistinctNumbersEvenly) {
  Random random(Seed{7});
  std::vector<int> first(10);
  for (int round = 0; round < 5000; ++round) {
    const std::vector<std::size_t> chosen = random.sample(10, 4);
    ASSERT_EQ(std::set(chosen.begin(), chosen.end()).size(), 4);
    ++first[chosen[0]];
  }
  for (const int count : first) EXPECT_NEAR(count, 500, 90);
}

}  // namespace
}  // namespace stegpool
