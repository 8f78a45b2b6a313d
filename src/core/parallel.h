#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace stegpool {

/// Runs `job` with at most `threads` threads for its parallel loops; 0 means one for each core.
void with_threads(std::size_t threads, const std::function<void()>& job);

/// For the child of a fork, which has lost the threads that its parent's loops waited for.
void run_serially_from_now_on();

/// How many threads a parallel loop started here would use.
std::size_t thread_count();

/// Calls `body(i)` for each i below `count`, in any order. Loops may nest: a thread that waits for
/// an inner loop takes no other outer item, so at most one outer item a thread is in memory.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls `body(begin, end)` on consecutive pieces of `piece` items. The pieces do not depend on the
/// number of threads, so neither do sums that are formed piece by piece.
void parallel_pieces(std::size_t count, std::size_t piece,
                     const std::function<void(std::size_t, std::size_t)>& body);

/// Calls `produce(i)` in parallel and `consume(i)` serially in order, with at most `window` items
/// between the two.
void parallel_pipeline(std::size_t count, std::size_t window,
                       const std::function<void(std::size_t)>& produce,
                       const std::function<void(std::size_t)>& consume);

/// Streams `consume(i, produce(i))` in order, holding only a few results at a time.
template <class Produce, class Consume>
void parallel_in_order(std::size_t count, Produce&& produce, Consume&& consume) {
  const std::size_t window = 4 * thread_count();
  std::vector<std::optional<decltype(produce(count))>> slots(window);
  parallel_pipeline(
      count, window, [&](std::size_t i) { slots[i % window].emplace(produce(i)); },
      [&](std::size_t i) {
        consume(i, std::move(*slots[i % window]));
        slots[i % window].reset();
      });
}

}  // namespace stegpool
