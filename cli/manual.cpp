#include "manual.h"

#include <fmt/core.h>

#include "stegpool/core/version.h"

namespace stegpool::cli {
namespace {

constexpr const char* kManualFrame = R"(.TH STEGPOOL 1 "" "stegpool {version}" "User Commands"
.SH NAME
stegpool \- {purpose}
.SH SYNOPSIS
.B stegpool
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
A bag is a set of images from one sender.
stegpool judges whether a bag carries hidden data, and studies how well data can be hidden in one.
Folders are searched recursively, and types are told from content.
Inputs are never written to.
.SH OPTIONS
{options}.SH COMMANDS
{commands}.SH EXIT STATUS
0 if the job was done, 1 if it failed, 2 for wrong usage, and 130 after Ctrl-C.
)";

constexpr const char* kCompletionFrame = R"script(# Completion of stegpool's commands and options.
_stegpool() {{
  local word command=stegpool words= valued= current=${{COMP_WORDS[COMP_CWORD]}}
  for word in "" "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$command${{word:+ $word}}" in
{}    *) break ;;
    esac
    command=$command${{word:+ $word}}
  done
  # With no reply, the shell offers file names.
  COMPREPLY=()
  [[ " $valued " == *" ${{COMP_WORDS[COMP_CWORD-1]}} "* ]] && return
  [[ $current == -* || $words != -* ]] && COMPREPLY=($(compgen -W "$words" -- "$current"))
  return 0
}}
complete -o default -F _stegpool stegpool
)script";

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : std::string(1, letter);
  }
  return escaped;
}

std::string option_usage(const OptionHelp& option) {
  std::string usage;
  for (const std::string& name : option.names) usage += (usage.empty() ? "" : ", ") + name;
  if (!option.value.empty()) usage += (usage.empty() ? "" : " ") + option.value;
  return option.repeats ? usage + "..." : usage;
}

std::string manual_options(const CommandHelp& command) {
  std::string text;
  for (const OptionHelp& option : command.options) {
    const std::string note = option.required           ? " (required)"
                             : option.fallback.empty() ? ""
                                                       : " (default: " + option.fallback + ")";
    text +=
        fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(option_usage(option)), roff(option.text + note));
  }
  return text;
}

std::string manual_commands(const CommandHelp& parent, const std::string& path) {
  std::string text;
  for (const CommandHelp& command : parent.commands) {
    const std::string name = path + " " + command.name;
    text += command.commands.empty()
                ? fmt::format(".SS {}\n{}\n{}", name, roff(command.text), manual_options(command))
                : manual_commands(command, name);
  }
  return text;
}

std::string completion_cases(const CommandHelp& command, const std::string& path) {
  std::string words;
  std::string valued;
  std::string below;
  for (const CommandHelp& child : command.commands) {
    words += child.name + " ";
    below += completion_cases(child, path + " " + child.name);
  }
  for (const OptionHelp& option : command.options) {
    for (const std::string& name : option.names) {
      words += name + " ";
      if (!option.value.empty()) valued += name + " ";
    }
  }
  return fmt::format("    '{}') words='{}' valued='{}' ;;\n{}", path, words, valued, below);
}

}  // namespace

std::string man_page(const CommandHelp& program) {
  return fmt::format(kManualFrame, fmt::arg("version", version()),
                     fmt::arg("purpose", program.text),
                     fmt::arg("options", manual_options(program)),
                     fmt::arg("commands", manual_commands(program, program.name)));
}

std::string bash_completion(const CommandHelp& program) {
  return fmt::format(kCompletionFrame, completion_cases(program, program.name));
}

}  // namespace stegpool::cli
