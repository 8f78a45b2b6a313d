#include "stegpool/experiment/study.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"

namespace stegpool {
namespace {

/// Bag sizes vary fastest, then payloads, then runs.
std::vector<Trial> trials_of(const StudyOptions& options) {
  std::vector<Trial> trials;
  for (std::size_t run = 0; run < options.runs; ++run) {
    for (const Payload& payload : options.payloads) {
      for (const std::size_t size : options.sizes) {
        trials.push_back({run, payload, size, run == 0 && size == options.shown_size});
      }
    }
  }
  return trials;
}

/// Results for the shard's trials, and empty ones for the others.
std::vector<TrialResult> run_trials(const ScoreTable& table, const StudyOptions& options,
                                    const Cache& cache, Shard shard, const StegoScorer& exact) {
  options.require_covers(table.covers());
  const std::vector<Trial> trials = trials_of(options);
  const Digest study =
      digest_of(fmt::format("{} {}", digest(options).hex(), exact != nullptr), digest(table));
  const auto key = [&](const Trial& t) {
    return digest_of(fmt::format("{} {} {} {}", t.run, t.payload.text(), t.size, t.keeps_outputs),
                     study);
  };
  const auto read = [&](const TensorFile& file) {
    return TrialResult::load(file, Matchup::count(table.detectors(), options), options.pairs);
  };

  std::vector<TrialResult> results(trials.size());
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    // Dealt out size by size, so that no shard gets all of the large bags.
    const std::size_t sizes = options.sizes.size();
    if (!shard.owns(i % sizes * (trials.size() / sizes) + i / sizes)) continue;
    if (auto found = cache.find("trials", key(trials[i]), read)) {
      results[i] = std::move(*found);
    } else {
      missing.push_back(i);
    }
  }
  Progress progress("Fitting and testing poolers", missing.size());
  parallel_for(missing.size(), [&](std::size_t m) {
    const std::size_t i = missing[m];
    results[i] = run_trial(table, options, trials[i], exact);
    TensorFile file;
    results[i].save(file);
    cache.store("trials", key(trials[i]), std::move(file));
    progress.advance();
  });
  return results;
}

}  // namespace

StudyResults::StudyResults(const ScoreTable& table, StudyOptions options, const Cache& cache,
                           const StegoScorer& exact)
    : options_(std::move(options)),
      tested_(1 - options_.learn_fraction),
      trials_(run_trials(table, options_, cache, {}, exact)) {}

const TrialResult& StudyResults::trial(std::size_t run, std::size_t payload,
                                       std::size_t size) const {
  return trials_[(run * options_.payloads.size() + payload) * options_.sizes.size() + size];
}

const RunErrors& StudyResults::of_run(const ResultPlace& place, std::size_t run) const {
  return trial(run, place.payload, place.size).errors[place.matchup.index(options_)];
}

ErrorRate StudyResults::rate(const ResultPlace& place) const {
  std::vector<RunErrors> runs(options_.runs);
  for (std::size_t run = 0; run < runs.size(); ++run) runs[run] = of_run(place, run);
  return combine_runs(runs, options_.pairs, tested_);
}

double StudyResults::overall(std::size_t payload, std::size_t detector, std::size_t pooler) const {
  double sum = 0;
  for (std::size_t size = 0; size < options_.sizes.size(); ++size) {
    sum += rate({payload, size, {detector, pooler, options_.strategies.size()}}).p_e;
  }
  return sum / static_cast<double>(options_.sizes.size());
}

std::vector<double> StudyResults::outputs(std::size_t payload, const Matchup& matchup,
                                          bool stego) const {
  const auto size = static_cast<std::size_t>(
      std::ranges::find(options_.sizes, options_.shown_size) - options_.sizes.begin());
  const std::span<const float> both = trial(0, payload, size).outputs[matchup.index(options_)];
  const auto half = stego ? both.last(both.size() / 2) : both.first(both.size() / 2);
  return {half.begin(), half.end()};
}

void run_study_shard(const ScoreTable& table, const StudyOptions& options, const Cache& cache,
                     Shard shard, const StegoScorer& exact) {
  run_trials(table, options, cache, shard, exact);
}

Digest digest(const ScoreTable& table) {
  Digest all = digest_of(fmt::format("{} {}", table.grid().rates, table.grid().seeds));
  for (std::size_t cover = 0; cover < table.covers(); ++cover) {
    for (std::size_t d = 0; d < table.detectors(); ++d) {
      all = digest_of(std::as_bytes(table.scores(cover, d)), all);
    }
    const ImageCurves& image = table.curves(cover);
    all = digest_of(
        fmt::format("{} {} {}", image.size.elements, image.size.nonzero_ac, image.capacity), all);
    for (const auto* curve : {&image.by_multiplier, &image.by_distortion, &image.by_deflection}) {
      all = digest_of(std::to_string(curve->first_step), all);
      all = digest_of(std::as_bytes(std::span(curve->bits)), all);
    }
  }
  return all;
}

Digest digest(const StudyOptions& options) {
  std::string text = fmt::format("{} {} {} {} {}", options.seed.value, options.learn_fraction,
                                 options.beta, options.pairs, options.unknown.strategy);
  for (const Strategy* sender : options.strategies) text += fmt::format(" {}", sender->name);
  for (const PoolerMethod* pooler : options.poolers) text += fmt::format(" {}", pooler->name);
  if (options.unknown.size) text += fmt::format(" {}", options.sizes);
  if (options.unknown.payload) {
    for (const Payload& payload : options.payloads) text += " " + payload.text();
  }
  return digest_of(text);
}

}  // namespace stegpool
