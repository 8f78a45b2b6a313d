#include "stegpool/workflow/experiment.h"

#include "commands.h"
#include "slurm.h"

namespace stegpool::cli {

void add_experiment(Command program) {
  auto options = std::make_shared<ExperimentOptions>();
  auto shard = std::make_shared<std::string>();
  auto slurm = std::make_shared<SlurmFlags>();
  Command command =
      program.subcommand("experiment", "Run a study of strategies and poolers from a TOML file");
  command.required("config", options->config, "The study, such as experiments/pooled-2019.toml")
      .required("--covers", options->covers, "Clean JPEG images, or folders of them")
      .required("-o,--output", options->output, "The folder for results.csv and report.html")
      .option("--cache", options->cache, "Finished work, which studies may share; OUTPUT/cache")
      .option("--stage", options->stage, "Stop after this: detector, scores, poolers or report")
      .option("--shard", *shard, "I/N: do only part I of N of the stage, by default of scores");
  slurm->add_to(command);
  command.runs([options, shard, slurm](const CommonFlags& flags) {
    options->force = flags.force;
    if (!shard->empty()) options->shard = Shard::parse(*shard);
    return slurm->submit_or(*options, flags, experiment);
  });
}

}  // namespace stegpool::cli
