#include "stegpool/workflow/train.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <chrono>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "stegpool/core/parallel.h"
#include "stegpool/core/text.h"

namespace stegpool {
namespace {

using TrainClock = std::chrono::steady_clock;

double seconds_from(TrainClock::time_point start) {
  return std::chrono::duration<double>(TrainClock::now() - start).count();
}

// Bare names, because a model gets passed on and should not show where its maker keeps files.
std::string source_names(const std::vector<InputFile>& files) {
  std::set<std::string> folders;
  for (const InputFile& file : files) {
    folders.insert(
        std::filesystem::absolute(file.path).lexically_normal().parent_path().filename());
  }
  if (folders.size() > 5) return counted(folders.size(), "folder");
  return fmt::format("{}", fmt::join(folders, ", "));
}

void check_train_options(const ModelOptions& options) {
  learner(options.detector);
  cost_method(options.data.method);
  feature_set(options.data.features);
  normalisation(options.data.normalisation);
  if (!(options.shared_variance >= 0 && options.shared_variance < 1)) {
    throw UsageError("--shared-variance must be at least 0 and below 1");
  }
}

std::size_t covers_within(double seconds, const Cover& typical, const DetectorOptions& options) {
  const FeatureSet& features = feature_set(options.features);
  Buffer<float> row(features.size);
  const auto start = TrainClock::now();
  with_threads(1, [&] {
    features.extract(Embedder(typical.load(), cost_method(options.method)).stego(0.1, {}), row);
  });
  // Fitting takes about as long again as extraction.
  const double each = 2 * seconds_from(start) * static_cast<double>(options.payloads.size());
  return static_cast<std::size_t>(
      std::clamp(seconds * static_cast<double>(thread_count()) / each, 0.0, 1e9));
}

// The scores of covers that the detector never saw.
std::map<JpegKind, std::vector<float>> unseen_scores(const Model& model,
                                                     const ModelCovers& covers) {
  std::vector<Cover> unseen = covers.calibration;
  unseen.insert(unseen.end(), covers.pooler.begin(), covers.pooler.end());
  std::map<JpegKind, std::vector<float>> scores;
  const auto examine = [&](std::size_t i) {
    const CoefficientPlane plane = unseen[i].load();
    return std::pair(traits_of(plane).kind, static_cast<float>(model.examine(plane).score));
  };
  parallel_in_order(unseen.size(), examine, [&](std::size_t /*index*/, const auto& read) {
    scores[read.first].push_back(read.second);
  });
  return scores;
}

// All kinds share one calibration, so a rare kind whose clean images score high would be flagged.
std::vector<std::string> forget_uncalibrated_kinds(Model& model, const ModelCovers& covers) {
  constexpr std::size_t kLeastUnseen = 5;
  constexpr double kLeastPValue = 0.2;
  const std::vector<JpegKind> kinds(model.known.kinds().begin(), model.known.kinds().end());
  if (kinds.size() == 1) return {};
  auto scores = unseen_scores(model, covers);
  std::vector<std::string> kept, forgotten;
  for (const JpegKind& kind : kinds) {
    const bool holds =
        scores[kind].size() >= kLeastUnseen && model.p_value(scores[kind]) >= kLeastPValue;
    (holds ? kept : forgotten).push_back(describe(kind));
    if (!holds) model.known.forget(kind);
  }
  if (kept.empty()) {
    throw Error(
        "the covers have {} sizes and quantisation tables, and too few of each to calibrate "
        "on; add covers, or train on one kind at a time",
        kinds.size());
  }
  Json provenance = parse_json_object(model.provenance, "the provenance");
  provenance["kinds"] = kept;
  model.provenance = json_text(provenance);
  return forgotten;
}

}  // namespace

TrainResult train(const TrainOptions& options) {
  const auto start = TrainClock::now();
  check_train_options(options.model);
  const std::vector<InputFile> files = find_files(options.paths);
  const std::vector<InputFile> calibration_files =
      options.calibration.empty() ? std::vector<InputFile>() : find_files(options.calibration);
  require_safe_outputs(files, std::array{options.output}, options.force);
  require_safe_outputs(calibration_files, std::array{options.output}, options.force);
  OutputFile output(options.output, options.force);

  TrainResult result{.output = options.output};
  const auto usable = [&](const std::vector<InputFile>& inputs) {
    CoverList list = list_covers(inputs);
    require_any_usable(list.covers.size(), list.skipped);
    result.duplicates += list.duplicates;
    result.skipped.insert(result.skipped.end(), list.skipped.begin(), list.skipped.end());
    return std::move(list.covers);
  };
  std::vector<Cover> covers = usable(files);
  std::vector<Cover> calibration = usable(calibration_files);
  if (options.time_budget) {
    // The order of digests is as good as random.
    const std::size_t affordable =
        covers_within(*options.time_budget - seconds_from(start), covers[0], options.model.data);
    result.left_out =
        covers.size() - std::min(std::max(affordable, kLeastModelCovers), covers.size());
    covers.resize(covers.size() - result.left_out);
  }

  ModelOptions model = options.model;
  if (model.source.empty()) model.source = source_names(files);
  const ModelCovers split =
      split_covers(std::move(covers), std::move(calibration), model.data.seed);
  TrainedModel trained = train_model(split, model);
  result.unjudged_kinds = forget_uncalibrated_kinds(trained.model, split);
  output.write(trained.model.serialise());
  output.commit();

  result.provenance = trained.model.provenance;
  result.extraction_seconds = trained.extraction_seconds;
  result.seconds = seconds_from(start);
  return result;
}

void to_json(Json& json, const TrainResult& result) {
  json = {{"output", result.output.string()},
          {"model", parse_json_object(result.provenance, "the provenance")},
          {"duplicates", result.duplicates},
          {"left_out", result.left_out},
          {"skipped", result.skipped},
          {"unjudged_kinds", result.unjudged_kinds},
          {"seconds", result.seconds},
          {"extraction_seconds", result.extraction_seconds}};
}

std::string summary(const TrainResult& result) {
  const Json model = parse_json_object(result.provenance, "the provenance");
  const Json& error = model["single_image_error"];
  const auto covers = [&](const char* part) { return model["covers"][part].get<std::size_t>(); };
  const auto percent = [&](const char* key) { return 100 * error[key].get<double>(); };
  std::string text = skipped_lines(result.skipped);
  if (result.duplicates > 0) {
    text += fmt::format("Left out {}.\n", counted(result.duplicates, "repeated image"));
  }
  if (result.left_out > 0) {
    text += fmt::format("Left out {} to save time.\n", counted(result.left_out, "cover"));
  }
  for (const std::string& kind : result.unjudged_kinds) {
    text += fmt::format(
        "Images that are {} will not be judged: their covers are too few, or score too "
        "high beside the rest. Train a model on that kind alone.\n",
        kind);
  }
  text += fmt::format(
      "Wrote {} after {:.0f} s. It judges images that are {}.\n"
      "Covers: {} for the detector ({}), {} for the pooler, {} for calibration.\n"
      "On single unseen images at {} it errs {:.1f}% of the time (95% interval: "
      "{:.1f}% to {:.1f}%; guessing gives 50%).\n",
      printable(result.output.string()), result.seconds,
      fmt::join(model["kinds"].get<std::vector<std::string>>(), ", or "), covers("detector"),
      model["detector"].get<std::string>(), covers("pooler"), covers("calibration"),
      error["payload"].get<std::string>(), percent("p_e"), percent("low"), percent("high"));
  if (percent("high") < 50) return text;
  return text +
         "That may be no better than guessing, so \"not detected\" will say little. Add covers.\n";
}

}  // namespace stegpool
