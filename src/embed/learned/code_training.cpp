#include "stegpool/embed/learned/code_training.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "stegpool/core/names.h"
#include "stegpool/core/parallel.h"

namespace stegpool {
namespace {

constexpr std::size_t kMaxHiddenLayers = 8;
constexpr std::size_t kMaxTableBatch = 4096;

void require_runnable(const CodeRecipe& recipe) {
  const TableSchedule& schedule = recipe.schedule;
  if (recipe.hidden.size() > kMaxHiddenLayers ||
      std::ranges::any_of(recipe.hidden, [](auto w) { return w < 1 || w > kMaxCodeLayerWidth; })) {
    throw UsageError("--hidden takes at most {} widths, each of 1 to {}", kMaxHiddenLayers,
                     kMaxCodeLayerWidth);
  }
  if (!(schedule.rate > 0 && schedule.rate <= 1)) {
    throw UsageError("--rate must be above 0 and at most 1");
  }
  if (schedule.batch < 1 || schedule.batch > kMaxTableBatch) {
    throw UsageError("--batch must be 1 to {}", kMaxTableBatch);
  }
  if (schedule.max_steps < 1) throw UsageError("--steps must be at least 1");
  if (schedule.optimiser == TableOptimiser::kHillClimbing &&
      (recipe.task.cover_bits() > 1 || !recipe.hidden.empty() || schedule.batch > 1)) {
    throw UsageError(
        "hill climbing trains one linear unit on one case at a time, which can only learn lsb for "
        "one pixel; choose another --recipe");
  }
}

}  // namespace

CodeRecipe code_recipe(std::string_view name, std::string_view task_name) {
  using net::Activation;
  const CodeTask task = CodeTask::named(task_name);
  const CodeTask three = task.k == 1 ? CodeTask{1, 3} : task;
  const TableSchedule adam{TableOptimiser::kAdam, 0.004, 512, 20'000};
  const TableSchedule climbing{TableOptimiser::kHillClimbing, 0.01, 1, 6000};
  const TableSchedule descent{TableOptimiser::kDescent, 0.01, 1, 10'000'000};
  const std::array<std::vector<std::size_t>, CodeTask::kMaxK> widths{
      {{}, {64}, {128, 128}, {128, 128}}};
  const std::array<CodeRecipe, 6> recipes{{
      {"adam", task, false, widths.at(task.k - 1), Activation::kRelu, adam},
      {"staged", task, true, {task.k == 4 ? 128U : 64U}, Activation::kRelu, adam},
      {"hill-climbing", task, false, {}, Activation::kLinear, climbing},
      {"appendix-a", three, false, {}, Activation::kLinear, descent},
      {"appendix-b", three, false, {5}, Activation::kLinear, descent},
      {"appendix-c", task, false, {12}, Activation::kSigmoid, descent},
  }};
  if (name.empty()) name = task.k <= 2 ? "adam" : "staged";
  return find_named(recipes, "recipe", name);
}

net::Network network_for(const TruthTable& table, const CodeRecipe& recipe, Seed seed) {
  std::vector<net::Layer> layers;
  layers.reserve(recipe.hidden.size() + 1);
  for (const std::size_t width : recipe.hidden) {
    layers.push_back(net::dense(width, recipe.activation));
  }
  layers.push_back(net::dense(table.outputs));
  return {table.inputs, std::move(layers), seed};
}

TrainedCode train_code(const CodeRecipe& recipe, Seed seed) {
  require_runnable(recipe);
  std::vector<TrainedCode::Stage> stages;
  std::vector<TruthTable> tables;
  std::vector<net::Network> networks;
  const auto add_stage = [&](const std::string& name, TruthTable table) {
    stages.push_back({name, {}});
    networks.push_back(network_for(table, recipe, seed.with(name).with("weights")));
    tables.push_back(std::move(table));
  };
  if (recipe.staged) {
    add_stage("place", recipe.task.placing());
    add_stage("flip", recipe.task.flipping());
  } else {
    add_stage("embed", recipe.task.embedding());
  }
  add_stage("extract", recipe.task.extraction());
  parallel_for(stages.size(), [&](std::size_t i) {
    stages[i].curve =
        learn_table(networks[i], tables[i], recipe.schedule, seed.with(stages[i].name));
  });
  net::Network extractor = std::move(networks.back());
  networks.pop_back();
  return {
      {recipe.task, recipe.schedule.zero_level(), std::move(extractor), std::move(networks), ""},
      std::move(stages)};
}

}  // namespace stegpool
