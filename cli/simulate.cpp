#include "stegpool/workflow/simulate.h"

#include "commands.h"
#include "stegpool/cost/methods.h"
#include "stegpool/spread/strategies.h"

namespace stegpool::cli {

void add_simulate(Command program) {
  auto options = std::make_shared<SimulateOptions>();
  auto payload = std::make_shared<std::string>();
  program.subcommand("simulate", "Make the changes that hiding would make, without a message")
      .required("PATH", options->paths, "JPEG files, or folders of them")
      .required("-o,--output", options->output, "The folder to write to")
      .required("--payload", *payload, "With its unit, as in 0.4bpnzac, 0.1bpc or 2kB")
      .option("--method", options->method, one_of("The cost function", cost_methods()))
      .option("--strategy", options->strategy,
              one_of("Spread the payload over the bag; else each image gets it", strategies()))
      .option("--beta", options->beta, "The fraction of images that uses-beta uses")
      .flag("--per-folder", options->per_folder, "Take each subfolder as a bag of its own")
      .option("--seed", options->seed.value, "The same seed gives the same files")
      .runs([options, payload](const CommonFlags& flags) {
        options->payload = Payload::parse(*payload);
        options->force = flags.force;
        return outcome_of(simulate(*options));
      });
}

}  // namespace stegpool::cli
