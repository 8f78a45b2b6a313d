#include "stegpool/workflow/net.h"

#include "commands.h"
#include "stegpool/core/error.h"
#include "stegpool/workflow/net_evaluate.h"
#include "stegpool/workflow/net_policy.h"

namespace stegpool::cli {
namespace {

/// `net train` reads the options of both kinds of task, and each kind refuses the other's.
Outcome train_networks(const NetTrainOptions& given, PolicyTrainOptions policy) {
  if (given.task != "policy") {
    if (!policy.covers.empty() || !policy.payload.empty() || !policy.checkpoint.empty()) {
      throw UsageError("only the task policy takes covers, --payload and --checkpoint");
    }
    return outcome_of(net_train(given));
  }
  if (!given.recipe.empty() || given.pixels || !given.hidden.empty() || !given.activation.empty() ||
      given.rate || given.batch) {
    throw UsageError(
        "the task policy takes no --recipe, --pixels, --hidden, --activation, --rate or --batch");
  }
  if (policy.payload.empty()) policy.payload = PolicyTrainOptions().payload;
  policy.output = given.output;
  policy.steps = given.steps.value_or(policy.steps);
  policy.seed = given.seed;
  policy.report = given.report;
  policy.force = given.force;
  return outcome_of(train_policy(policy));
}

void add_net_train(Command net) {
  auto options = std::make_shared<NetTrainOptions>();
  auto policy = std::make_shared<PolicyTrainOptions>(PolicyTrainOptions{.payload = ""});
  net.subcommand("train", "Train networks that embed and extract, or a policy network")
      .required("task", options->task, "lsb, matrix-2, matrix-3, matrix-4 or policy")
      .option("covers", policy->covers, "For policy: clean images, or folders of them")
      .required("-o,--output", options->output, "The .safetensors file to write")
      .option("--recipe", options->recipe,
              "adam, staged, hill-climbing, appendix-a, appendix-b or appendix-c; by default, what "
              "works best")
      .option("--pixels", options->pixels, "For lsb: how many pixels a network takes at once")
      .option("--hidden", options->hidden, "Widths of the hidden layers, such as 64,64, or none")
      .option("--activation", options->activation, "linear, relu, sigmoid, tanh or softsign")
      .option("--rate", options->rate, "The learning rate, or hill climbing's step")
      .option("--batch", options->batch, "Cases in each step")
      .option("--steps", options->steps, "The most steps to take")
      .option("--seed", options->seed, "Seeds the weights and the order of the cases")
      .option("--report", options->report, "An HTML page of how training went")
      .option("--payload", policy->payload, "For policy: the rate to train at; by default 0.4bpp")
      .option("--checkpoint", policy->checkpoint, "For policy: a file to save to and resume from")
      .runs([options, policy](const CommonFlags& flags) {
        options->force = flags.force;
        return train_networks(*options, *policy);
      });
}

void add_net_test(Command net) {
  auto options = std::make_shared<NetTestOptions>();
  net.subcommand("test", "Run networks on their whole truth table")
      .required("file", options->networks, "A file that `net train` wrote")
      .runs([options](const CommonFlags& /*flags*/) { return outcome_of(net_test(*options)); });
}

void add_net_evaluate(Command net) {
  auto options = std::make_shared<PolicyEvaluateOptions>();
  net.subcommand("evaluate", "Measure a policy against keyed random order, with fresh detectors")
      .required("--train", options->train, "Clean images for the detectors to learn from")
      .required("--test", options->test, "Clean images that no training has seen")
      .option("--policy", options->policy, "A file of `net train policy`; by default, the built-in")
      .option("--payload", options->payload, "The rate to embed at")
      .option("--steps", options->steps, "How long each detector network trains")
      .option("--seed", options->seed, "Seeds the messages, the keys and the detectors")
      .runs([options](const CommonFlags& /*flags*/) {
        return outcome_of(evaluate_policy(*options));
      });
}

}  // namespace

void add_net(Command program) {
  const Command net = program.subcommand("net", "Networks that embed, extract and choose where");
  add_net_train(net);
  add_net_test(net);
  add_net_evaluate(net);
}

}  // namespace stegpool::cli
