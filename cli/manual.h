#pragma once

#include <string>
#include <vector>

namespace stegpool::cli {

struct OptionHelp {
  std::vector<std::string> names;  ///< with their dashes; none for a positional argument
  std::string value;               ///< such as "PATH"; empty for a flag
  std::string text;
  std::string fallback;
  bool required = false;
  bool repeats = false;
};

/// The command line's own definitions, so that the manual and the completion cannot go stale.
struct CommandHelp {
  std::string name;
  std::string text;
  std::vector<OptionHelp> options;
  std::vector<CommandHelp> commands;
};

std::string man_page(const CommandHelp& program);
std::string bash_completion(const CommandHelp& program);

}  // namespace stegpool::cli
