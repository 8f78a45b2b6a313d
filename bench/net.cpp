// Times the appendix networks' training, and embedding through networks, on one core.
#include <cblas.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "stegpool/core/error.h"
#include "stegpool/core/json.h"
#include "stegpool/core/parallel.h"
#include "stegpool/embed/learned/code_training.h"
#include "stegpool/embed/learned/network_coder.h"
#include "timing.h"

namespace stegpool {
namespace {

/// PyTorch repeats this many of the updates at most, and its time is scaled to all of them.
constexpr std::size_t kReplayed = 20'000;

std::vector<float> parameters_of(const net::Network& network) {
  return {network.parameters().begin(), network.parameters().end()};
}

Json appendix(std::string_view name, std::string_view task) {
  const CodeRecipe recipe = code_recipe(name, task);
  const TruthTable table = recipe.task.embedding();
  const net::Network start = network_for(table, recipe, Seed{1});
  const Seed order{2};
  net::Network network = start;
  std::size_t steps = 0;
  const double seconds = median_seconds([&] {
    network = start;
    steps = learn_table(network, table, recipe.schedule, order).steps;
  });
  if (steps == recipe.schedule.max_steps) throw Error("{} did not learn its table", name);

  TableSchedule replayed = recipe.schedule;
  replayed.max_steps = std::min(steps, kReplayed);
  network = start;
  learn_table(network, table, replayed, order);
  std::vector<std::size_t> cases(replayed.max_steps);
  Random random(order);
  for (std::size_t& drawn : cases) drawn = random.below(table.answers.size());
  std::vector widths{table.inputs};
  for (const net::Layer& layer : start.layers()) widths.push_back(layer.width);
  return {{"name", name},
          {"seconds", seconds},
          {"steps", steps},
          {"widths", widths},
          {"sigmoid", recipe.activation == net::Activation::kSigmoid},
          {"rate", recipe.schedule.rate},
          {"answers", table.answers},
          {"cases", cases},
          {"before", parameters_of(start)},
          {"after", parameters_of(network)}};
}

/// The bare matrix products of the networks' layers on `rows` rows, at the best of several batches.
double product_seconds(const std::vector<net::Network>& networks, std::size_t rows) {
  const Buffer<float> in(4096 * 128, 1);
  Buffer<float> out(in.size());
  double best = std::numeric_limits<double>::infinity();
  for (const int batch : {64, 256, 4096}) {
    const auto multiply = [&](const net::Network& network) {
      auto inputs = static_cast<int>(network.inputs());
      for (const net::Layer& layer : network.layers()) {
        const auto width = static_cast<int>(layer.width);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, batch, width, inputs, 1, in.data(),
                    inputs, network.parameters().data(), width, 0, out.data(), width);
        inputs = width;
      }
    };
    best = std::min(best, median_seconds([&] {
                      for (std::size_t row = 0; row < rows; row += batch) {
                        std::ranges::for_each(networks, multiply);
                      }
                    }));
  }
  return best;
}

Json inference(std::string_view task) {
  constexpr std::size_t kGroups = 1 << 16;
  const CodeNetworks networks = train_code(code_recipe("", task), Seed{}).networks;
  std::vector<net::Network> run = networks.embedder;
  if (networks.is_staged()) run.push_back(networks.extractor);
  const NetworkCoder coder(networks);
  Random random(Seed{});
  Bytes message(kGroups * coder.k() / 8);
  Bytes carriers(coder.carriers_for(message.size()));
  for (Bytes* bytes : {&message, &carriers}) {
    for (std::uint8_t& byte : *bytes) byte = static_cast<std::uint8_t>(random.next());
  }
  return {{"task", task},
          {"groups", kGroups},
          {"seconds", median_seconds([&] { coder.embed(message, carriers); })},
          {"products", product_seconds(run, kGroups)}};
}

}  // namespace
}  // namespace stegpool

int main() {
  using namespace stegpool;
  with_threads(1, [] {
    Json timed;
    timed["appendices"] = {appendix("appendix-a", "lsb"), appendix("appendix-b", "lsb"),
                           appendix("appendix-c", "matrix-2")};
    for (const char* task : {"lsb", "matrix-2", "matrix-3", "matrix-4"}) {
      timed["inference"].push_back(inference(task));
    }
    fmt::print("{}\n", json_text(timed));
  });
}
