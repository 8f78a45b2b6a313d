#include "stegpool/workflow/train.h"

#include "commands.h"
#include "stegpool/core/duration.h"

namespace stegpool::cli {

void add_train(Command program) {
  struct Arguments {
    TrainOptions options;
    std::vector<std::string> payloads;
    std::string time_budget;
  };
  auto given = std::make_shared<Arguments>();
  TrainOptions& options = given->options;
  DetectorOptions& data = options.model.data;
  program.subcommand("train", "Learn a model for `scan` from clean JPEGs")
      .required("PATH", options.paths, "Clean JPEG files, or folders of them")
      .required("-o,--output", options.output, "The model, F.safetensors")
      .option("--detector", options.model.detector, one_of("The payload regressor", learners()))
      .option("--method", data.method, one_of("The embedding to detect", cost_methods()))
      .option("--payloads", given->payloads, "What to embed in each cover, as in 0bpc 0.1bpc 1bpc")
      .option("--normalisation", data.normalisation, one_of("Of the features", normalisations()))
      .option("--calibration", options.calibration, "Covers to calibrate on; else a fifth of PATH")
      .option("--shared-variance", options.model.shared_variance,
              "The part of the scores' variance that one source's images share")
      .option("--source", options.model.source, "Where the covers come from, for the record")
      .option("--time-budget", given->time_budget, "Use as many covers as fit, as in 90s, 5m or 2h")
      .option("--seed", data.seed.value, "The same seed gives the same model")
      .runs([given](const CommonFlags& flags) {
        TrainOptions chosen = given->options;
        if (!given->payloads.empty()) chosen.model.data.payloads.clear();
        for (const std::string& payload : given->payloads) {
          chosen.model.data.payloads.push_back(Payload::parse(payload));
        }
        if (!given->time_budget.empty()) chosen.time_budget = parse_seconds(given->time_budget);
        chosen.force = flags.force;
        return outcome_of(train(chosen));
      });
}

}  // namespace stegpool::cli
