#include "stegpool/workflow/prepare.h"

#include "commands.h"

namespace stegpool::cli {

void add_prepare(Command program) {
  auto options = std::make_shared<PrepareOptions>();
  program.subcommand("prepare", "Make JPEG covers from PGM, PNG, TIFF and BMP images")
      .required("PATH", options->paths, "Images, or folders of them")
      .required("-o,--output", options->output, "The folder for the covers")
      .option("--quality", options->quality, "JPEG quality, from 1 to 100")
      .flag("--grey,--gray", options->grey, "Keep only the luminance")
      .option("--size", options->size, "Resample each image's middle square to this many pixels")
      .option("--sampling", options->sampling, "Chrominance sampling: 420, 422 or 444")
      .option("--format", options->format, "jpeg, or png for pixel covers")
      .runs([options](const CommonFlags& flags) {
        options->force = flags.force;
        const PrepareResult result = prepare(*options);
        Outcome outcome = outcome_of(result);
        outcome.status = result.count(PreparedFile::Status::kFailed) > 0 ? 1 : 0;
        return outcome;
      });
}

}  // namespace stegpool::cli
