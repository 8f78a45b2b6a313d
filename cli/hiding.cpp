#include "commands.h"
#include "prompt.h"
#include "stegpool/workflow/hide.h"
#include "stegpool/workflow/reveal.h"

namespace stegpool::cli {
namespace {

constexpr const char* kPassphraseHelp = "A file that holds the passphrase; else it is asked for";

/// `hide` and `capacity` take the same options, so that one command line can serve both.
struct HideArguments {
  HideOptions options;
  std::string max_rate;

  Command& declare(Command& command) {
    CoverOptions& covers = options.covers;
    return command.required("PATH", covers.paths, "Cover images, or folders of them")
        .option("--method", covers.method,
                one_of("By default juniward, or policy for pixel images", hiding_methods()))
        .option("--strategy", covers.strategy,
                one_of("By default dels, or ims for pixel images", strategies()))
        .option("--beta", covers.beta, "The fraction of images that uses-beta uses")
        .option("--max-rate", max_rate,
                "The most to hide, over the bag; by default 0.1bpnzac, or 0.1bpp in pixel images")
        .option("--network", covers.network, "Embed with the networks in this file of `net train`")
        .option("--policy", covers.policy, "A file of `net train policy`; by default, the built-in")
        .option("--passphrase-file", options.passphrase.file, kPassphraseHelp);
  }

  const HideOptions& parsed(const CommonFlags& flags) {
    if (!max_rate.empty()) options.covers.max_rate = Payload::parse(max_rate);
    options.passphrase.ask = ask_new_passphrase;
    options.force = flags.force;
    return options;
  }
};

void add_hide(Command program) {
  auto arguments = std::make_shared<HideArguments>();
  Command command = program.subcommand("hide", "Encrypt a file and hide it across images");
  arguments->declare(command.required("FILE", arguments->options.file, "The file to hide"))
      .required("-o,--output", arguments->options.output, "The folder to write the images to")
      .runs([arguments](const CommonFlags& flags) {
        return outcome_of(hide(arguments->parsed(flags)));
      });
}

void add_reveal(Command program) {
  auto options = std::make_shared<RevealOptions>();
  program.subcommand("reveal", "Get a hidden file back")
      .required("PATH", options->paths, "The images that hide wrote, or folders of them")
      .required("-o,--output", options->output, "The file to write")
      .option("--passphrase-file", options->passphrase.file, kPassphraseHelp)
      .option("--message", options->message, "Which message to take, if there are several")
      .option("--network", options->network, "Extract with the network in this file of `net train`")
      .runs([options](const CommonFlags& flags) {
        if (options->output.empty()) throw UsageError("-o needs the name of a file");
        options->passphrase.ask = ask_passphrase;
        options->force = flags.force;
        return outcome_of(reveal(*options));
      });
}

void add_capacity(Command program) {
  auto arguments = std::make_shared<HideArguments>();
  Command command = program.subcommand("capacity", "Tell how large a file the images can hide");
  arguments->declare(command)
      .option("-o,--output", arguments->options.output,
              "Ignored, so that hide's options serve here")
      .runs([arguments](const CommonFlags& flags) {
        return outcome_of(capacity(arguments->parsed(flags).covers));
      });
}

}  // namespace

void add_hiding(Command program) {
  add_hide(program);
  add_reveal(program);
  add_capacity(program);
}

}  // namespace stegpool::cli
