#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stegpool/core/files.h"
#include "stegpool/core/json.h"

namespace CLI {
class App;
}

namespace stegpool::cli {

/// The flags that every command takes.
struct CommonFlags {
  std::size_t threads = 0;
  bool force = false;
  bool quiet = false;
  bool json = false;
};

/// What a command prints: `json` under --json, nothing under --quiet, and otherwise `text`.
struct Outcome {  // NOLINT(bugprone-exception-escape): destroying a Json may allocate
  Json json;
  std::string text;
  int status = 0;
};

/// A workflow's result as an Outcome, through its `to_json` and `summary`.
template <class Result>
Outcome outcome_of(const Result& result) {
  return {.json = Json(result), .text = summary(result)};
}

/// An option's help, followed by the names in a table of methods.
template <class Table>
std::string one_of(std::string help, const Table& table) {
  const char* separator = ": ";
  for (const auto& entry : table) help.append(std::exchange(separator, ", ")).append(entry.name);
  return help;
}

/// Declares a command's arguments. A name without dashes is positional.
class Command {
 public:
  explicit Command(CLI::App* app) : app_(app) {}

  Command subcommand(const std::string& name, const std::string& help);

  /// T is one of the types listed at the foot of command.cpp. The help shows the target's present
  /// value as the default.
  template <class T>
  Command& option(const std::string& name, T& target, const std::string& help);
  template <class T>
  Command& required(const std::string& name, T& target, const std::string& help);
  Command& flag(const std::string& name, bool& target, const std::string& help);

  /// Adds the common flags, and says what to run. `action` keeps the options' targets alive.
  void runs(std::function<Outcome(const CommonFlags&)> action);

 private:
  CLI::App* app_;
};

/// Parses the arguments, runs the chosen command, and returns the exit status.
int run_program(int argc, const char* const* argv, void (*add_commands)(Command));

}  // namespace stegpool::cli
