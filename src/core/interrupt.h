#pragma once

#include <exception>

namespace stegpool {

/// Not an Error, so that code which records a file's error and goes on does not swallow it.
class Interrupted : public std::exception {
 public:
  const char* what() const noexcept override { return "interrupted"; }
};

/// Asks running work to stop. Safe to call from a signal handler.
void request_interrupt() noexcept;
void clear_interrupt() noexcept;

/// Throws Interrupted once a stop was asked for. Parallel loops call it for each item; a long
/// serial loop calls it itself, at least once a second.
void check_interrupt();

}  // namespace stegpool
