#include "stegpool/workflow/net.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "stegpool/core/error.h"
#include "stegpool/core/inputs.h"
#include "stegpool/core/text.h"
#include "stegpool/report/page.h"

namespace stegpool {
namespace {

std::vector<std::size_t> parse_widths(std::string_view text) {
  std::vector<std::size_t> widths;
  if (text == "none") return widths;
  const char* end = text.data() + text.size();
  for (const char* next = text.data();; ++next) {
    const auto read = std::from_chars(next, end, widths.emplace_back());
    next = read.ptr;
    if (read.ec != std::errc() || (next != end && *next != ',')) {
      throw UsageError("--hidden takes widths such as 64,64, or 'none', not '{}'", text);
    }
    if (next == end) return widths;
  }
}

CodeRecipe chosen_recipe(const NetTrainOptions& options) {
  CodeRecipe recipe = code_recipe(options.recipe, options.task);
  if (options.pixels) recipe.task = CodeTask::named(options.task, *options.pixels);
  if (!options.hidden.empty()) recipe.hidden = parse_widths(options.hidden);
  if (!options.activation.empty()) recipe.activation = net::activation_named(options.activation);
  recipe.schedule.rate = options.rate.value_or(recipe.schedule.rate);
  recipe.schedule.batch = options.batch.value_or(recipe.schedule.batch);
  recipe.schedule.max_steps = options.steps.value_or(recipe.schedule.max_steps);
  return recipe;
}

Json recipe_record(const CodeRecipe& recipe, std::size_t seed) {
  return {{"recipe", recipe.name},
          {"hidden", recipe.hidden},
          {"activation", net::name_of(recipe.activation)},
          {"rate", recipe.schedule.rate},
          {"batch", recipe.schedule.batch},
          {"max_steps", recipe.schedule.max_steps},
          {"seed", seed}};
}

NetTestResult tested_networks(const CodeNetworks& networks) {
  std::size_t parameters = networks.extractor.parameters().size();
  for (const net::Network& stage : networks.embedder) parameters += stage.parameters().size();
  return {networks.task, parameters, test_on_table(networks)};
}

/// Figure 2 of the paper. Of a unit with many inputs, the first few weights and the bias.
Chart weights_chart(const TrainedCode::Stage& stage) {
  constexpr std::size_t kMostCurves = 7;
  Chart chart{.title = stage.name + ": the first unit's weights",
              .x = {.label = "step"},
              .y = {.label = "weight"}};
  const std::size_t count = stage.curve.points.front().weights.size();
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_bias = i + 1 == count;
    if (i >= kMostCurves - 1 && !is_bias) continue;
    Series line{.name = is_bias ? "bias" : fmt::format("w{}", i + 1), .mark = Mark::kLine};
    for (const LearningCurve::Point& point : stage.curve.points) {
      line.x.push_back(static_cast<double>(point.step));
      line.y.push_back(point.weights[i]);
    }
    chart.series.push_back(std::move(line));
  }
  return chart;
}

Chart table_loss_chart(const TrainedCode::Stage& stage) {
  Series line{.mark = Mark::kLine};
  for (const LearningCurve::Point& point : stage.curve.points) {
    line.x.push_back(static_cast<double>(point.step));
    line.y.push_back(point.loss);
  }
  return {.title = stage.name + ": loss",
          .x = {.label = "step"},
          .y = {.label = "mean loss", .log = true},
          .series = {std::move(line)}};
}

std::string training_page(const NetTrainResult& result, const Json& record) {
  Page page(fmt::format("Networks for {}", result.test.task.name()));
  page.paragraph(summary(result.test));
  for (const TrainedCode::Stage& stage : result.stages) {
    page.heading(fmt::format("Network '{}', {}", stage.name, counted(stage.curve.steps, "step")))
        .figure(weights_chart(stage))
        .figure(table_loss_chart(stage));
  }
  return page.heading("Training").preformatted(json_text(record, 2)).html();
}

}  // namespace

NetTrainResult net_train(const NetTrainOptions& options) {
  const CodeRecipe recipe = chosen_recipe(options);
  std::vector<Path> outputs{options.output};
  if (!options.report.empty()) outputs.push_back(options.report);
  require_safe_outputs({}, outputs, options.force);

  TrainedCode trained = train_code(recipe, Seed{options.seed});
  NetTrainResult result{options.output, recipe.name, std::move(trained.stages),
                        tested_networks(trained.networks)};
  Json record = recipe_record(recipe, options.seed);
  record["errors"] = result.test.score.errors;
  trained.networks.training = json_text(record);
  write_file(options.output, trained.networks.serialise(), options.force);
  if (!options.report.empty()) {
    write_file(options.report, training_page(result, record), options.force);
  }
  return result;
}

void to_json(Json& json, const NetTrainResult& result) {
  json = result.test;
  json["output"] = result.output.string();
  json["recipe"] = result.recipe;
  for (const TrainedCode::Stage& stage : result.stages) {
    json["networks"].push_back({{"name", stage.name},
                                {"steps", stage.curve.steps},
                                {"first_unit", stage.curve.points.back().weights}});
  }
}

std::string summary(const NetTrainResult& result) {
  std::string text =
      fmt::format("Wrote {}, by the recipe {}:", printable(result.output.string()), result.recipe);
  for (const TrainedCode::Stage& stage : result.stages) {
    text += fmt::format(" '{}' took {}{}", stage.name, counted(stage.curve.steps, "step"),
                        &stage == &result.stages.back() ? ".\n" : ",");
  }
  return text + summary(result.test);
}

NetTestResult net_test(const NetTestOptions& options) {
  return tested_networks(read_code_networks(options.networks));
}

void to_json(Json& json, const NetTestResult& result) {
  json = {{"task", result.task.name()},
          {"parameters", result.parameters},
          {"cases", result.score.cases},
          {"errors", result.score.errors},
          {"bit_embedding_error_rate", result.score.embedding_error_rate},
          {"bit_extraction_error_rate", result.score.extraction_error_rate}};
}

std::string summary(const NetTestResult& result) {
  const TableScore& score = result.score;
  return fmt::format(
      "{}: {} in {} cases. Bit-embedding error rate {:.3g}, bit-extraction error rate "
      "{:.3g}.\n{}\n",
      result.task.name(), counted(score.errors, "error"), score.cases, score.embedding_error_rate,
      score.extraction_error_rate,
      score.errors == 0
          ? "The networks change the same bits as the algorithm, so they are exactly as detectable."
          : "`hide` refuses these networks. Try more --steps, wider --hidden layers, or the "
            "default recipe.");
}

}  // namespace stegpool
