#include "stegpool/workflow/features.h"

#include "commands.h"
#include "stegpool/features/feature_sets.h"

namespace stegpool::cli {

void add_features(Command program) {
  auto options = std::make_shared<FeaturesOptions>();
  program.subcommand("features", "Write a row of steganalysis features for each image")
      .required("PATH", options->paths, "JPEG files, or folders of them")
      .required("-o,--output", options->output, "F.npy; the images' names go to F.names.txt")
      .option("--set", options->set, one_of("The feature set", feature_sets()))
      .runs([options](const CommonFlags& flags) {
        options->force = flags.force;
        return outcome_of(write_features(*options));
      });
}

}  // namespace stegpool::cli
