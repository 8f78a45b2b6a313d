#include "stegpool/workflow/scan.h"

#include "commands.h"

namespace stegpool::cli {

void add_scan(Command program) {
  auto options = std::make_shared<ScanOptions>();
  program.subcommand("scan", "Judge whether a set of images carries hidden data")
      .required("PATH", options->paths, "Files, or folders of them")
      .option("--model", options->model, "A model from `train`, in place of the built-in one")
      .option("--false-alarm", options->false_alarm, "How often a clean bag may be flagged")
      .flag("--per-folder", options->per_folder, "Take each subfolder as a bag of its own")
      .option("--csv", options->csv, "Also write a row for every file here")
      .runs([options](const CommonFlags& flags) {
        options->force = flags.force;
        return outcome_of(scan(*options));
      });
}

}  // namespace stegpool::cli
