#include "stegpool/workflow/features.h"

#include "commands.h"
#include "slurm.h"
#include "stegpool/features/feature_sets.h"

namespace stegpool::cli {

void add_features(Command program) {
  auto options = std::make_shared<FeaturesOptions>();
  auto shard = std::make_shared<std::string>();
  auto slurm = std::make_shared<SlurmFlags>();
  Command command =
      program.subcommand("features", "Write a row of steganalysis features for each image");
  command.required("PATH", options->paths, "JPEG files, or folders of them")
      .required("-o,--output", options->output, "F.npy; the images' names go to F.names.txt")
      .option("--set", options->set, one_of("The feature set", feature_sets()))
      .option("--shard", *shard, "I/N: do only part I of N, for a later --merge N")
      .option("--merge", options->merge, "Join this many finished shards into the output");
  slurm->add_to(command);
  command.runs([options, shard, slurm](const CommonFlags& flags) {
    options->force = flags.force;
    if (!shard->empty()) options->shard = Shard::parse(*shard);
    return slurm->submit_or(*options, flags, write_features);
  });
}

}  // namespace stegpool::cli
