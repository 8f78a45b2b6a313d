#include "stegpool/workflow/net.h"

#include "commands.h"

namespace stegpool::cli {
namespace {

void add_net_train(Command net) {
  auto options = std::make_shared<NetTrainOptions>();
  net.subcommand("train", "Train an embedding network and its extraction network")
      .required("task", options->task, "lsb, matrix-2, matrix-3 or matrix-4")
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
      .option("--report", options->report, "An HTML page of the weights and the loss over time")
      .runs([options](const CommonFlags& flags) {
        options->force = flags.force;
        return outcome_of(net_train(*options));
      });
}

void add_net_test(Command net) {
  auto options = std::make_shared<NetTestOptions>();
  net.subcommand("test", "Run networks on their whole truth table")
      .required("file", options->networks, "A file that `net train` wrote")
      .runs([options](const CommonFlags& /*flags*/) { return outcome_of(net_test(*options)); });
}

}  // namespace

void add_net(Command program) {
  const Command net = program.subcommand("net", "Networks that embed, extract and choose where");
  add_net_train(net);
  add_net_test(net);
}

}  // namespace stegpool::cli
