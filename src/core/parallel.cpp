#include "stegpool/core/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "stegpool/core/buffer.h"
#include "stegpool/core/interrupt.h"

namespace stegpool {
namespace {
bool threads_are_gone = false;
}

void run_serially_from_now_on() { threads_are_gone = true; }

void with_threads(std::size_t threads, const std::function<void()>& job) {
  if (threads == 0 || threads_are_gone) return job();
  // oneTBB grants more threads than cores only under an explicit limit.
  std::optional<tbb::global_control> limit;
  if (threads > static_cast<std::size_t>(tbb::info::default_concurrency())) {
    limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }
  tbb::task_arena(static_cast<int>(threads)).execute(job);
}

std::size_t thread_count() {
  return threads_are_gone ? 1 : tbb::this_task_arena::max_concurrency();
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  const auto run = [&](std::size_t i) {
    check_interrupt();
    body(i);
  };
  if (count <= 1 || thread_count() == 1) {
    for (std::size_t i = 0; i < count; ++i) run(i);
    return;
  }
  // With a context of its own, an inner loop runs to its end when an outer item throws. Otherwise
  // it would return early, and its caller would go on with a half-computed result.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(std::size_t{0}, count, run, tbb::simple_partitioner(), context); });
}

void parallel_pieces(std::size_t count, std::size_t piece,
                     const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for(divide_up(count, piece),
               [&](std::size_t i) { body(i * piece, std::min(count, (i + 1) * piece)); });
}

void parallel_pipeline(std::size_t count, std::size_t window,
                       const std::function<void(std::size_t)>& produce,
                       const std::function<void(std::size_t)>& consume) {
  if (thread_count() == 1) {
    return parallel_for(count, [&](std::size_t i) {
      produce(i);
      consume(i);
    });
  }
  std::size_t next = 0;
  const auto take = [&](tbb::flow_control& flow) {
    check_interrupt();
    if (next == count) flow.stop();
    return next == count ? count : next++;
  };
  const auto work = [&](std::size_t i) {
    produce(i);
    return i;
  };
  constexpr auto kSerial = tbb::filter_mode::serial_in_order;
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_pipeline(
        window,
        tbb::make_filter<void, std::size_t>(kSerial, take) &
            tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, work) &
            tbb::make_filter<std::size_t, void>(kSerial, consume),
        context);
  });
}

}  // namespace stegpool
