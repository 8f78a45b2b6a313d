#include "stegpool/workflow/experiment.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "stegpool/core/names.h"
#include "stegpool/core/text.h"
#include "stegpool/experiment/folder.h"
#include "stegpool/experiment/image_stages.h"

namespace stegpool {
namespace {

constexpr std::array<ExperimentStage, 4> kExperimentStages{
    {{"detector", false}, {"scores", true}, {"poolers", true}, {"report", false}}};

std::string_view last_stage_of(const ExperimentOptions& options) {
  if (options.stage.empty()) return options.shard ? "scores" : "report";
  const ExperimentStage& stage = find_named(kExperimentStages, "stage", options.stage);
  if (options.shard && !stage.divisible) {
    throw UsageError("the {} stage cannot be divided; run it without --shard", stage.name);
  }
  return stage.name;
}

std::vector<std::string> notes_on(const CoverSplit& split, const std::vector<Detector>& detectors,
                                  const ExperimentConfig& config) {
  std::vector<std::string> notes{fmt::format(
      "Of {} different covers, {} train the detector. Embedding is simulated with {}.",
      split.detector.size() + split.bags.size(), split.detector.size(), config.detector.method)};
  for (const Detector& detector : detectors) {
    notes.push_back(fmt::format("Detector: {}. Its mean error on held-out covers is {:.4f} bpc.",
                                detector.description(), detector.held_out_error()));
  }
  return notes;
}

std::vector<PoolerSummary> pooler_summaries(const StudyRecord& record) {
  const StudyOptions& study = record.results.options();
  std::vector<PoolerSummary> summaries;
  for (std::size_t d = 0; d < record.detectors.size(); ++d) {
    for (std::size_t payload = 0; payload < study.payloads.size(); ++payload) {
      for (std::size_t p = 0; p < study.poolers.size(); ++p) {
        summaries.push_back({record.detectors[d], study.payloads[payload].text(),
                             std::string(study.poolers[p]->name),
                             record.results.overall(payload, d, p)});
      }
    }
  }
  return summaries;
}

void require_detector_names(const std::vector<std::string>& names, std::size_t count) {
  if (names.size() != count) {
    throw UsageError("the table has {}, but there are {}", counted(count, "detector"),
                     counted(names.size(), "name"));
  }
  const auto allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-';
  };
  for (const std::string& name : names) {
    if (name.empty() || !std::ranges::all_of(name, allowed) ||
        std::ranges::count(names, name) > 1) {
      throw UsageError("'{}' cannot name a detector: give each its own, in letters, digits and ._-",
                       name);
    }
  }
}

std::string pooler_summary_lines(const std::vector<PoolerSummary>& poolers) {
  std::string text =
      "Probability of error, averaged over strategies and bag sizes (0.5 is guessing):";
  for (std::size_t i = 0; i < poolers.size(); ++i) {
    const PoolerSummary& row = poolers[i];
    const bool continues =
        i > 0 && poolers[i - 1].detector == row.detector && poolers[i - 1].payload == row.payload;
    text += continues ? "," : fmt::format("\n  {} at {}:", row.detector, row.payload);
    text += fmt::format(" {} {:.3f}", row.pooler, row.p_e);
  }
  return text + "\n";
}

}  // namespace

std::span<const ExperimentStage> experiment_stages() { return kExperimentStages; }

ExperimentResult experiment(const ExperimentOptions& options) {
  const std::string_view stage = last_stage_of(options);
  const ExperimentConfig config = read_config(options.config);
  const Cache cache(options.cache.empty() ? options.output / "cache" : options.cache);
  CoverList list = index_covers(options.covers, cache, stage != "report");
  const CoverSplit split = split_covers(list.covers, config);
  const ExperimentFolder folder(options.output, config, digest(list.covers), options.force);
  ExperimentResult result{.output = options.output,
                          .stage = std::string(stage),
                          .shard = options.shard,
                          .covers = split.detector.size() + split.bags.size()};

  const std::vector<Detector> detectors = train_detectors(split.detector, config, cache);
  if (stage == "detector") return result;
  const Shard shard = options.shard.value_or(Shard{});
  if (stage == "scores") {
    tabulate_shard(split.bags, detectors, config.table, cache, shard);
    return result;
  }
  const ScoreTable table = whole_table(split.bags, detectors, config.table, cache);
  const StegoScorer exact = config.exact ? exact_scorer(split.bags, table, scorer_of(detectors),
                                                        cost_method(config.table.method))
                                         : nullptr;
  if (stage == "poolers") {
    run_study_shard(table, config.study, cache, shard, exact);
    return result;
  }
  const StudyResults results(table, config.study, cache, exact);
  StudyRecord record{config, table, results, {}, notes_on(split, detectors, config)};
  for (const Detector& detector : detectors) record.detectors.emplace_back(detector.name());
  folder.write(record);
  result.duplicates = list.duplicates;
  result.skipped = std::move(list.skipped);
  result.poolers = pooler_summaries(record);
  return result;
}

ExperimentResult experiment_on_scores(const ScoreTable& table, std::vector<std::string> detectors,
                                      const ExperimentConfig& config, const Path& output,
                                      bool force) {
  require_detector_names(detectors, table.detectors());
  if (config.exact) throw UsageError("exact mode needs images; remove scores.mode");
  const Digest inputs = digest_of(fmt::format("{}", detectors), digest(table));
  const ExperimentFolder folder(output, config, inputs, force);
  const StudyResults results(table, config.study, Cache(output / "cache"));
  const StudyRecord record{
      config, table, results, std::move(detectors), {"The scores were supplied as a table."}};
  folder.write(record);
  return {.output = output,
          .stage = "report",
          .covers = table.covers(),
          .poolers = pooler_summaries(record)};
}

void to_json(Json& json, const ExperimentResult& result) {
  json = {{"output", result.output.string()},
          {"stage", result.stage},
          {"shard", nullptr},
          {"covers", result.covers},
          {"duplicates", result.duplicates},
          {"skipped", result.skipped},
          {"poolers", Json::array()}};
  if (result.shard) {
    json["shard"] = fmt::format("{}/{}", result.shard->index + 1, result.shard->count);
  }
  for (const PoolerSummary& row : result.poolers) {
    json["poolers"].push_back({{"detector", row.detector},
                               {"payload", row.payload},
                               {"pooler", row.pooler},
                               {"p_e", row.p_e}});
  }
}

std::string summary(const ExperimentResult& result) {
  if (result.stage != "report") {
    const std::string part =
        result.shard
            ? fmt::format("Shard {} of {} of the", result.shard->index + 1, result.shard->count)
            : "The";
    return fmt::format("{} {} stage is in the cache. A run without --stage and --shard finishes.\n",
                       part, result.stage);
  }
  std::string text = fmt::format("Used {}.\n", counted(result.covers, "cover"));
  if (result.duplicates > 0) {
    text += fmt::format("Left out {}.\n", counted(result.duplicates, "repeated picture"));
  }
  return text + skipped_lines(result.skipped) + pooler_summary_lines(result.poolers) +
         fmt::format("Wrote results.csv, report.html and figures/ in {}\n",
                     printable(result.output.string()));
}

}  // namespace stegpool
