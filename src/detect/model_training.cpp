#include "stegpool/detect/model_training.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "stegpool/core/error.h"
#include "stegpool/core/json.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/version.h"
#include "stegpool/detect/bags.h"
#include "stegpool/learn/interval.h"

namespace stegpool {
namespace {

constexpr std::size_t kLeastCoversForEachPart = kLeastModelCovers / 5;
// More covers than this add little to a pooler of 100 weights or to a calibration.
constexpr std::size_t kMostPoolerCovers = 1000;
constexpr std::size_t kMostCalibrationCovers = 2000;
constexpr double kMeasuredRate = 0.1;

std::vector<Payload> payloads_in_bpc(std::initializer_list<double> rates) {
  std::vector<Payload> payloads;
  for (const double rate : rates) payloads.push_back({rate, Payload::Unit::kBpc});
  return payloads;
}

std::vector<Cover> take_last(std::vector<Cover>& covers, std::size_t count) {
  std::vector<Cover> taken(covers.end() - static_cast<std::ptrdiff_t>(count), covers.end());
  covers.resize(covers.size() - count);
  return taken;
}

std::vector<Cover> all_covers(const ModelCovers& split) {
  std::vector<Cover> all = split.detector;
  all.insert(all.end(), split.pooler.begin(), split.pooler.end());
  all.insert(all.end(), split.calibration.begin(), split.calibration.end());
  std::ranges::sort(all, {}, &Cover::id);
  return all;
}

KnownImages survey_covers(std::span<const Cover> covers) {
  std::vector<ImageTraits> traits(covers.size());
  parallel_for(covers.size(), [&](std::size_t i) { traits[i] = traits_of(covers[i].load()); });
  return KnownImages::of(traits);
}

// One to detect with, and one with equal weights to estimate sizes.
std::vector<Detector> fit_detectors(DetectorData data, const Learner& regression, Seed seed) {
  const Detector focused = Detector::fit(data, regression, seed);
  if (!regression.weighs_rows) return {focused, focused};
  data.set.weights.clear();
  return {focused, Detector::fit(data, regression, seed)};
}

std::vector<double> scores_at(const ScoreTable& table, double rate) {
  Random random(Seed{});
  std::vector<double> scores(table.covers());
  for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = table.draw(i, 0, rate, random);
  return scores;
}

// One pooler for every bag size, payload and strategy.
ParzenPooler fit_pooler(const ScoreTable& table, Seed seed) {
  constexpr auto kSizes = std::to_array<std::size_t>({1, 2, 4, 6, 10, 20, 50, 100, 200});
  Sender sender{.payloads = payloads_in_bpc({0.02, 0.05, 0.1, 0.2, 0.5})};
  for (const Strategy& rule : strategies()) sender.strategies.push_back(&rule);
  std::vector<std::size_t> rows(table.covers());
  std::iota(rows.begin(), rows.end(), 0);
  const std::span<const std::size_t> pool = rows;
  const std::size_t held_out = divide_up(pool.size(), 4);
  const std::size_t bags = std::min<std::size_t>(6000, 60 * pool.size());
  return ParzenPooler::fit(
      {draw_bags(table, pool.subspan(held_out), kSizes, bags, sender, seed.with("fitted")),
       draw_bags(table, pool.first(held_out), kSizes, bags / 3, sender, seed.with("held out"))});
}

Calibration calibrate(const ScoreTable& table, const SteadyPooler& pooler, double shared_variance) {
  std::vector<float> clean;
  for (std::size_t cover = 0; cover < table.covers(); ++cover) {
    clean.push_back(static_cast<float>(pooler.image_score(table.scores(cover)[0])));
  }
  return {std::move(clean), shared_variance};
}

// On the calibration covers, at a threshold that the pooler's covers chose.
Json measured_error(const ScoreTable& pooler_table, const ScoreTable& calibration_table) {
  const double threshold =
      best_threshold(scores_at(pooler_table, 0), scores_at(pooler_table, kMeasuredRate)).value;
  double wrong = 0;
  for (const double score : scores_at(calibration_table, 0)) wrong += score > threshold ? 1 : 0;
  for (const double score : scores_at(calibration_table, kMeasuredRate)) {
    wrong += score > threshold ? 0 : 1;
  }
  const double trials = 2.0 * static_cast<double>(calibration_table.covers());
  const Interval interval = wilson_interval(wrong / trials, trials);
  return {{"payload", Payload{kMeasuredRate, Payload::Unit::kBpc}.text()},
          {"p_e", wrong / trials},
          {"low", interval.low},
          {"high", interval.high}};
}

Json provenance_of(const Model& model, const ModelCovers& covers, const ModelOptions& options) {
  Json payloads = Json::array();
  for (const Payload& payload : options.data.payloads) payloads.push_back(payload.text());
  Json kinds = Json::array();
  for (const JpegKind& kind : model.known.kinds()) kinds.push_back(describe(kind));
  return {{"stegpool", version()},
          {"source", options.source},
          {"kinds", kinds},
          {"covers",
           {{"detector", covers.detector.size()},
            {"pooler", covers.pooler.size()},
            {"calibration", covers.calibration.size()}}},
          {"method", options.data.method},
          {"payloads", payloads},
          {"focus", options.data.focus},
          {"features", options.data.features},
          {"normalisation", options.data.normalisation},
          {"detector", model.detector.description()},
          {"pooler", "disc"},
          {"shared_variance", options.shared_variance},
          {"seed", options.data.seed.value}};
}

}  // namespace

std::vector<Payload> default_training_payloads() {
  return payloads_in_bpc({0, 0.08, 0.12, 0.3, 1});
}

ModelCovers split_covers(std::vector<Cover> covers, std::vector<Cover> calibration, Seed seed) {
  std::ranges::sort(covers, {}, &Cover::id);
  std::ranges::sort(calibration, {}, &Cover::id);
  std::erase_if(covers, [&](const Cover& cover) {
    return std::ranges::binary_search(calibration, cover.id, {}, &Cover::id);
  });
  const std::size_t fifth = covers.size() / 5;
  if (fifth < kLeastCoversForEachPart) {
    throw Error("training needs at least {} different covers, and has {}; hundreds are better",
                kLeastModelCovers, covers.size());
  }
  Random(seed.with("split")).shuffle(covers);
  if (calibration.empty()) calibration = take_last(covers, std::min(fifth, kMostCalibrationCovers));
  if (calibration.size() < kLeastCoversForEachPart) {
    throw Error("calibration needs at least {} different covers, and has {}",
                kLeastCoversForEachPart, calibration.size());
  }
  std::vector<Cover> pooler = take_last(covers, std::min(fifth, kMostPoolerCovers));
  return {std::move(covers), std::move(pooler), std::move(calibration)};
}

TrainedModel train_model(const ModelCovers& covers, const ModelOptions& options) {
  const Learner& regression = learner(options.detector);
  const Seed seed = options.data.seed;
  const std::vector<Cover> all = all_covers(covers);
  KnownImages known = survey_covers(all);

  std::chrono::duration<double> extracting{};
  const auto timed = [&](const auto& extract) {
    const auto start = std::chrono::steady_clock::now();
    auto extracted = extract();
    extracting += std::chrono::steady_clock::now() - start;
    return extracted;
  };
  const std::vector<Detector> detectors =
      fit_detectors(timed([&] { return extract_detector_data(covers.detector, options.data); }),
                    regression, seed);
  const auto tabulate = [&](std::span<const Cover> part, std::vector<double> rates) {
    const TableOptions table{.method = options.data.method,
                             .grid = {.rates = std::move(rates), .seeds = 1},
                             .seed = seed.with("table")};
    return timed([&] { return tabulate_scores(part, scorer_of(detectors), table); });
  };
  const ScoreTable pooler_table =
      tabulate(covers.pooler, {0.02, 0.05, kMeasuredRate, 0.2, 0.35, 0.6, 1, 1.55});
  const ScoreTable calibration_table = tabulate(covers.calibration, {kMeasuredRate});
  const SteadyPooler pooler(fit_pooler(pooler_table, seed.with("pooler")),
                            CleanRange::of(scores_at(pooler_table, 0)));

  Model model{.detector = detectors[0],
              .pooler = pooler,
              .calibration = calibrate(calibration_table, pooler, options.shared_variance),
              .size_detector = detectors[1],
              .response = Response::of(pooler_table, 1),
              .known = std::move(known),
              .method = options.data.method};
  for (const Cover& cover : all) model.seen.push_back(cover.id);
  Json provenance = provenance_of(model, covers, options);
  provenance["single_image_error"] = measured_error(pooler_table, calibration_table);
  model.provenance = json_text(provenance);
  return {std::move(model), extracting.count()};
}

}  // namespace stegpool
