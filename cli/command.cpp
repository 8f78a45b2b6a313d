#include "command.h"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdio>
#include <type_traits>

#include "manual.h"
#include "stegpool/core/error.h"
#include "stegpool/core/interrupt.h"
#include "stegpool/core/names.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/core/text.h"
#include "stegpool/core/version.h"

namespace stegpool::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;
constexpr int kInterrupted = 130;

// An unset shell variable would otherwise mean the current folder, or the built-in model.
std::string path_fault(const std::string& text) {
  if (text.empty()) return "the name is empty";
  return text == "-" ? "'-' is not read as a pipe; name a file, or ./- for one of that name" : "";
}

// CLI11 would read 075 as octal, and wrap -1 around.
std::string make_decimal(std::string& text) {
  std::size_t value = 0;
  const auto [rest, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || rest != text.data() + text.size()) {
    return fmt::format("'{}' is not a whole number from 0 to 2^64 - 1", text);
  }
  text = std::to_string(value);
  return "";
}

template <class T>
CLI::Option* add_option(CLI::App* app, const std::string& name, T& target,
                        const std::string& help) {
  // Paths go through strings: CLI11 would read them from a stream, which stops at a space.
  if constexpr (std::is_same_v<T, Path>) {
    const auto assign = [&target](const std::string& text) { target = text; };
    return app->add_option_function<std::string>(name, assign, help)
        ->type_name("PATH")
        ->check(path_fault);
  } else if constexpr (std::is_same_v<T, std::vector<Path>>) {
    const auto assign = [&target](const std::vector<std::string>& all) {
      target.assign(all.begin(), all.end());
    };
    return app->add_option_function<std::vector<std::string>>(name, assign, help)
        ->type_name("PATH")
        ->check(path_fault);
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::optional<std::size_t>>) {
    return app->add_option(name, target, help)->transform(CLI::Validator(make_decimal, ""));
  } else {
    return app->add_option(name, target, help);
  }
}

// In the order that CLI11 wants. It would read a folder called "[2019]" as a list that holds
// "2019".
std::vector<std::string> reversed_arguments(int argc, const char* const* argv) {
  std::vector<std::string> arguments;
  for (int i = argc - 1; i > 0; --i) {
    const std::string argument = argv[i];
    const bool is_path = argument.starts_with('[') && access(argv[i], F_OK) == 0;
    arguments.push_back(is_path ? "./" + argument : argument);
  }
  return arguments;
}

void print_outcome(const Outcome& outcome, const CommonFlags& flags) {
  if (flags.json) {
    fmt::print("{}\n", json_text(outcome.json, 2));
  } else if (!flags.quiet) {
    fmt::print("{}", outcome.text);
  }
  if (std::fflush(stdout) != 0) throw Error("cannot write the result to standard output");
}

CommandHelp describe(const CLI::App& app) {
  CommandHelp command{app.get_name(), app.get_description()};
  for (const CLI::Option* option : app.get_options()) {
    OptionHelp help{.value = option->get_type_name(),
                    .text = option->get_description(),
                    .fallback = option->get_default_str(),
                    .required = option->get_required(),
                    .repeats = option->get_expected_max() > 1};
    for (const std::string& name : option->get_snames()) help.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) help.names.push_back("--" + name);
    if (option->get_positional()) help.value = option->get_name();
    command.options.push_back(std::move(help));
  }
  for (const CLI::App* below : app.get_subcommands({}))
    command.commands.push_back(describe(*below));
  return command;
}

void add_printing_flag(CLI::App& app, const std::string& name,
                       std::string (*render)(const CommandHelp&), const std::string& help) {
  const auto print = [&app, render] {
    fmt::print("{}", render(describe(app)));
    throw CLI::Success();
  };
  app.add_flag_callback(name, print, help);
}

// CLI11 would only say that a subcommand is required.
void require_known_command(const CLI::App& app, std::string_view word) {
  const std::vector<CommandHelp> commands = describe(app).commands;
  if (!word.starts_with('-')) find_named(commands, "command", word);
}

int fail(int status, std::string_view message) {
  for (const std::string& line : CLI::detail::split(std::string(message), '\n')) {
    fmt::print(stderr, "stegpool: {}\n", printable(line));
  }
  return status;
}

}  // namespace

Command Command::subcommand(const std::string& name, const std::string& help) {
  app_->require_subcommand(1);
  return Command(app_->add_subcommand(name, help));
}

template <class T>
Command& Command::option(const std::string& name, T& target, const std::string& help) {
  CLI::Option* added = add_option(app_, name, target, help);
  if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    added->capture_default_str();
  }
  return *this;
}

template <class T>
Command& Command::required(const std::string& name, T& target, const std::string& help) {
  add_option(app_, name, target, help)->required();
  return *this;
}

Command& Command::flag(const std::string& name, bool& target, const std::string& help) {
  app_->add_flag(name, target, help);
  return *this;
}

void Command::runs(std::function<Outcome(const CommonFlags&)> action) {
  auto flags = std::make_shared<CommonFlags>();
  add_option(app_, "--threads", flags->threads, "Threads to use; by default, one for each core")
      ->check(CLI::Range(0, 1024).description(""));
  flag("--force", flags->force, "Replace outputs that exist");
  flag("--quiet", flags->quiet, "Print no progress and no summary");
  flag("--json", flags->json, "Print the result as JSON");
  app_->callback([flags, action = std::move(action)] {
    show_progress(!flags->quiet && isatty(STDERR_FILENO) != 0);
    Outcome outcome;
    with_threads(flags->threads, [&] { outcome = action(*flags); });
    print_outcome(outcome, *flags);
    if (outcome.status != 0) throw CLI::RuntimeError(outcome.status);
  });
}

int run_program(int argc, const char* const* argv, void (*add_commands)(Command)) {
  try {
    CLI::App app("Batch steganography and pooled steganalysis", "stegpool");
    app.set_version_flag("--version", fmt::format("stegpool {}", version()));
    add_printing_flag(app, "--man", man_page, "Print the manual page, as roff");
    add_printing_flag(app, "--completion", bash_completion, "Print a completion script for bash");
    add_commands(Command(&app));
    if (argc < 2) {
      fmt::print(stderr, "{}", app.help());
      return kWrongUsage;
    }
    require_known_command(app, argv[1]);
    try {
      app.parse(reversed_arguments(argc, argv));
    } catch (const CLI::RuntimeError& finished) {
      return finished.get_exit_code();
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : kWrongUsage;
    }
    return 0;
  } catch (const Interrupted& stop) {
    return fail(kInterrupted, stop.what());
  } catch (const UsageError& error) {
    return fail(kWrongUsage, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kFailed, "out of memory; try fewer --threads, or fewer images");
  } catch (const std::exception& error) {
    return fail(kFailed, error.what());
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define STEGPOOL_OPTION_TYPE(T)                                                  \
  template Command& Command::option(const std::string&, T&, const std::string&); \
  template Command& Command::required(const std::string&, T&, const std::string&)
// NOLINTEND(bugprone-macro-parentheses)
STEGPOOL_OPTION_TYPE(int);
STEGPOOL_OPTION_TYPE(std::size_t);
STEGPOOL_OPTION_TYPE(double);
STEGPOOL_OPTION_TYPE(std::string);
STEGPOOL_OPTION_TYPE(Path);
STEGPOOL_OPTION_TYPE(std::optional<std::size_t>);
STEGPOOL_OPTION_TYPE(std::optional<double>);
STEGPOOL_OPTION_TYPE(std::vector<std::string>);
STEGPOOL_OPTION_TYPE(std::vector<Path>);

}  // namespace stegpool::cli
