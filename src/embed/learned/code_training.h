#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stegpool/embed/learned/code_networks.h"
#include "stegpool/embed/learned/table_learning.h"

namespace stegpool {

/// The shape of the networks, and how they are trained.
struct CodeRecipe {
  std::string name;
  CodeTask task;
  bool staged = false;
  std::vector<std::size_t> hidden;  ///< the widths of each network's hidden layers
  net::Activation activation = net::Activation::kLinear;
  TableSchedule schedule;
};

/// "adam", "staged", "hill-climbing", "appendix-a", "appendix-b" or "appendix-c", with that
/// recipe's defaults for the task. An empty name gives the one that works best for it.
CodeRecipe code_recipe(std::string_view name, std::string_view task);

/// Untrained: with the recipe's hidden layers and linear outputs.
net::Network network_for(const TruthTable& table, const CodeRecipe& recipe, Seed seed);

struct TrainedCode {
  struct Stage {
    std::string name;  ///< of the network in the file
    LearningCurve curve;
  };
  CodeNetworks networks;
  std::vector<Stage> stages;  ///< the embedding network's come first
};

/// A UsageError for a recipe that cannot run. One that runs may still leave errors on the table.
TrainedCode train_code(const CodeRecipe& recipe, Seed seed);

}  // namespace stegpool
