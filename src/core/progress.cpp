#include "stegpool/core/progress.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace stegpool {
namespace {
std::atomic<bool> progress_shown{false};
constexpr const char* kEraseLine = "\r\033[K";
}  // namespace

void show_progress(bool shown) { progress_shown = shown; }

Progress::Progress(std::string label, std::size_t total)
    : label_(std::move(label)), total_(total) {}

Progress::~Progress() {
  if (drawn_ != started_) std::fputs(kEraseLine, stderr);
}

void Progress::advance(std::size_t steps) {
  const std::size_t done = std::min(done_ += steps, total_);
  if (!progress_shown || done == 0) return;
  const std::unique_lock lock(drawing_, std::try_to_lock);
  const auto now = Clock::now();
  if (!lock || now - drawn_ < std::chrono::milliseconds(200)) return;
  drawn_ = now;
  const double elapsed = std::chrono::duration<double>(now - started_).count();
  const long left =
      std::lround(elapsed * static_cast<double>(total_ - done) / static_cast<double>(done));
  fmt::print(stderr, "{}{}: {}/{}, {}:{:02} left", kEraseLine, label_, done, total_, left / 60,
             left % 60);
}

}  // namespace stegpool
