#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>
#include <utility>

namespace stegpool {

/// Bad input or a failed job. The message names the cause and, where there is one, the next step.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// A wrong option or argument, whatever the files hold. The command line exits with 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The operating system refused to read or write.
class FileError : public Error {
 public:
  /// "<path>: cannot <action>: <the system's words for code>"
  FileError(const std::filesystem::path& path, const char* action, std::error_code code)
      : Error("{}: cannot {}: {}", path.string(), action, code.message()), code_(code) {}
  std::error_code code() const { return code_; }

 private:
  std::error_code code_;
};

/// Runs `job`, and puts the file's name before the message of any error about its content.
template <class Job>
auto naming_file(const std::filesystem::path& path, Job&& job) {
  try {
    return std::forward<Job>(job)();
  } catch (const FileError&) {
    throw;
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace stegpool
