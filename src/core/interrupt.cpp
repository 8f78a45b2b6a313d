#include "stegpool/core/interrupt.h"

#include <atomic>

namespace stegpool {
namespace {
std::atomic<bool> interrupt_requested{false};
}

void request_interrupt() noexcept { interrupt_requested = true; }
void clear_interrupt() noexcept { interrupt_requested = false; }

void check_interrupt() {
  if (interrupt_requested.load(std::memory_order_relaxed)) throw Interrupted();
}

}  // namespace stegpool
