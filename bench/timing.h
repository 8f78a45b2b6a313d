#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace stegpool {

/// The median wall time of `job`, over at least five runs and half a second.
template <class Job>
double median_seconds(const Job& job) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> seconds;
  for (double total = 0; seconds.size() < 5 || total < 0.5; total += seconds.back()) {
    const auto start = Clock::now();
    job();
    seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
  }
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 2];
}

}  // namespace stegpool
