// Each command's workflow, called with the arguments of the Python function of its name.

#include "arguments.h"
#include "stegpool/core/duration.h"
#include "stegpool/core/names.h"
#include "stegpool/workflow/costs.h"
#include "stegpool/workflow/hide.h"
#include "stegpool/workflow/net.h"
#include "stegpool/workflow/net_evaluate.h"
#include "stegpool/workflow/net_policy.h"
#include "stegpool/workflow/prepare.h"
#include "stegpool/workflow/reveal.h"
#include "stegpool/workflow/scan.h"
#include "stegpool/workflow/simulate.h"
#include "stegpool/workflow/slurm.h"
#include "stegpool/workflow/train.h"

namespace stegpool::python {
namespace {

template <class Workflow>
auto result_of(const Arguments& given, const Workflow& workflow) {
  return released(workflow, given.get<std::size_t>("threads"));
}

template <class Options, class Result>
nb::tuple run(const Arguments& given, Result (*workflow)(const Options&), const Options& options) {
  return outcome_of(result_of(given, [&] { return workflow(options); }));
}

template <class Options, class Result>
nb::tuple run_or_submit(const Arguments& given, Result (*workflow)(const Options&),
                        Options options) {
  if (const auto shard = given.get<std::string>("shard"); !shard.empty()) {
    options.shard = Shard::parse(shard);
  }
  SlurmOptions slurm;
  given.read("sbatch", slurm.sbatch, "program", slurm.program, "threads", slurm.threads);
  const auto shards = given.get<std::optional<std::size_t>>("slurm");
  if (!shards && slurm.sbatch.empty()) return run(given, workflow, options);
  slurm.shards = shards.value_or(0);
  return outcome_of(released([&] { return submit_to_slurm(options, slurm); }));
}

nb::tuple scan_command(const Arguments& given) {
  ScanOptions to;
  const Model* model = nullptr;
  given.read("paths", to.paths, "model", to.model, "loaded", model, "false_alarm", to.false_alarm,
             "per_folder", to.per_folder, "csv", to.csv, "force", to.force);
  return outcome_of(result_of(given, [&] { return model ? scan(to, *model) : scan(to); }));
}

nb::tuple train_command(const Arguments& given) {
  TrainOptions to;
  given.read("paths", to.paths, "output", to.output, "detector", to.model.detector, "calibration",
             to.calibration, "shared_variance", to.model.shared_variance, "source", to.model.source,
             "force", to.force);
  to.model.data = detector_options(given, to.model.data);
  if (const auto budget = given.get<std::string>("time_budget"); !budget.empty()) {
    to.time_budget = parse_seconds(budget);
  }
  return run(given, train, to);
}

nb::tuple simulate_command(const Arguments& given) {
  SimulateOptions to;
  given.read("paths", to.paths, "output", to.output, "payload", to.payload, "method", to.method,
             "strategy", to.strategy, "beta", to.beta, "per_folder", to.per_folder, "seed",
             to.seed.value, "force", to.force);
  return run(given, simulate, to);
}

CoverOptions cover_options(const Arguments& given) {
  CoverOptions to;
  given.read("paths", to.paths, "method", to.method, "strategy", to.strategy, "beta", to.beta,
             "max_rate", to.max_rate, "network", to.network, "policy", to.policy);
  return to;
}

PassphraseSource passphrase_source(const Arguments& given) {
  PassphraseSource to;
  given.read("passphrase", to.text, "passphrase_file", to.file);
  if (to.text.has_value() == !to.file.empty()) {
    throw UsageError("give either passphrase or passphrase_file");
  }
  return to;
}

nb::tuple hide_command(const Arguments& given) {
  HideOptions to{.covers = cover_options(given), .passphrase = passphrase_source(given)};
  given.read("file", to.file, "output", to.output, "force", to.force);
  if (const auto content = given.get<std::optional<nb::bytes>>("content")) {
    to.message = copy_of(*content);
  }
  return run(given, hide, to);
}

nb::tuple reveal_command(const Arguments& given) {
  RevealOptions to{.passphrase = passphrase_source(given)};
  given.read("paths", to.paths, "output", to.output, "message", to.message, "network", to.network,
             "force", to.force);
  const RevealResult result = result_of(given, [&] { return reveal(to); });
  nb::tuple outcome = outcome_of(result);
  outcome[0]["content"] = to_bytes(result.content);
  return outcome;
}

nb::tuple capacity_command(const Arguments& given) {
  return run(given, capacity, cover_options(given));
}

nb::tuple costs_command(const Arguments& given) {
  CostsOptions to;
  given.read("image", to.image, "policy", to.policy, "output", to.output, "method", to.method,
             "force", to.force);
  return run(given, write_costs, to);
}

nb::tuple features_command(const Arguments& given) {
  FeaturesOptions to;
  given.read("paths", to.paths, "output", to.output, "set", to.set, "merge", to.merge, "force",
             to.force);
  return run_or_submit(given, write_features, to);
}

nb::tuple prepare_command(const Arguments& given) {
  PrepareOptions to;
  given.read("paths", to.paths, "output", to.output, "quality", to.quality, "grey", to.grey, "size",
             to.size, "sampling", to.sampling, "format", to.format, "force", to.force);
  return run(given, prepare, to);
}

nb::tuple experiment_command(const Arguments& given) {
  ExperimentOptions to;
  given.read("config", to.config, "covers", to.covers, "output", to.output, "cache", to.cache,
             "stage", to.stage, "force", to.force);
  return run_or_submit(given, experiment, to);
}

nb::tuple net_train_command(const Arguments& given) {
  NetTrainOptions to;
  given.read("task", to.task, "output", to.output, "recipe", to.recipe, "pixels", to.pixels,
             "hidden", to.hidden, "activation", to.activation, "rate", to.rate, "batch", to.batch,
             "steps", to.steps, "seed", to.seed, "report", to.report, "force", to.force);
  return run(given, net_train, to);
}

nb::tuple net_test_command(const Arguments& given) {
  return run(given, net_test, NetTestOptions{given.get<Path>("file")});
}

nb::tuple policy_command(const Arguments& given) {
  PolicyTrainOptions to;
  given.read("covers", to.covers, "output", to.output, "payload", to.payload, "steps", to.steps,
             "seed", to.seed, "checkpoint", to.checkpoint, "report", to.report, "force", to.force);
  return run(given, train_policy, to);
}

nb::tuple evaluate_command(const Arguments& given) {
  PolicyEvaluateOptions to;
  given.read("train", to.train, "test", to.test, "policy", to.policy, "payload", to.payload,
             "steps", to.steps, "seed", to.seed);
  return run(given, evaluate_policy, to);
}

struct BoundCommand {
  std::string_view name;
  nb::tuple (*call)(const Arguments&);
};

constexpr auto kBoundCommands = std::to_array<BoundCommand>({
    {"scan", scan_command},
    {"train", train_command},
    {"simulate", simulate_command},
    {"hide", hide_command},
    {"reveal", reveal_command},
    {"capacity", capacity_command},
    {"costs", costs_command},
    {"features", features_command},
    {"prepare", prepare_command},
    {"experiment", experiment_command},
    {"net train", net_train_command},
    {"net test", net_test_command},
    {"net train policy", policy_command},
    {"net evaluate", evaluate_command},
});

}  // namespace

void bind_commands(nb::module_& module) {
  module.def("run", [](std::string_view name, const nb::dict& arguments) {
    return find_named(kBoundCommands, "command", name).call(Arguments(arguments));
  });
}

}  // namespace stegpool::python
