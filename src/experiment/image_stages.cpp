#include "stegpool/experiment/image_stages.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/learn/stored.h"

namespace stegpool {
namespace {

/// The most work that a kill can lose in a thread, and the unit that shards share out.
constexpr std::size_t kCoversInChunk = 32;

TensorFile stored_index(const CoverList& list, std::span<const InputFile> files) {
  std::map<Path, std::uint32_t> places;
  for (std::uint32_t i = 0; i < files.size(); ++i) places[files[i].path] = i;
  std::vector<std::uint32_t> used;
  std::vector<std::uint64_t> ids;
  for (const Cover& cover : list.covers) {
    used.push_back(places.at(cover.path));
    ids.insert(ids.end(), {cover.id.high, cover.id.low});
  }
  TensorFile file;
  file.put("files", used);
  file.put("digests", ids);
  return file;
}

CoverList loaded_index(const TensorFile& file, std::span<const InputFile> files) {
  const auto used = stored_indices(file, "files", files.size());
  const auto ids = stored_numbers<std::uint64_t>(file, "digests", 2 * used.size());
  CoverList list;
  for (std::size_t i = 0; i < used.size(); ++i) {
    list.covers.push_back({files[used[i]].path, {ids[2 * i], ids[2 * i + 1]}});
  }
  return list;
}

Digest detector_key(std::span<const Cover> covers, const DetectorOptions& options,
                    const Learner& kind) {
  std::string text = fmt::format("{} {} {} {} {} {}", kind.name, options.features, options.method,
                                 options.normalisation, options.seed.value, options.max_rows);
  for (const Payload& payload : options.payloads) text += " " + payload.text();
  return digest_of(text, digest(covers));
}

template <class Model>
TensorFile stored_model(const Model& model) {
  TensorFile file;
  model.save(file);
  return file;
}

/// The score table, in pieces that are computed and stored apart.
class TableChunks {
 public:
  TableChunks(std::span<const Cover> covers, const std::vector<Detector>& detectors,
              const TableOptions& options, const Cache& cache)
      : covers_(covers), scorer_(scorer_of(detectors)), options_(options), cache_(cache) {
    settings_ = digest_of(fmt::format("{} {} {} {} {}", options.method, options.grid.rates,
                                      options.grid.seeds, options.deflection, options.seed.value));
    // By content: processors may round a fit differently, and a table must not mix two fits.
    for (const Detector& detector : detectors) {
      settings_ = digest_of(text_of(stored_model(detector).serialise()), settings_);
    }
  }

  std::size_t count() const { return divide_up(covers_.size(), kCoversInChunk); }

  std::optional<ScoreTable> find(std::size_t chunk) const {
    return cache_.find("scores", key(chunk), ScoreTable::load);
  }

  void compute(std::span<const std::size_t> chunks,
               const std::function<void(std::size_t, ScoreTable)>& take) const {
    std::size_t total = 0;
    for (const std::size_t chunk : chunks) total += part(chunk).size();
    Progress progress("Tabulating scores", total);
    parallel_for(chunks.size(), [&](std::size_t i) {
      ScoreTable table = tabulate_scores(part(chunks[i]), scorer_, options_, &progress);
      cache_.store("scores", key(chunks[i]), stored_model(table));
      take(chunks[i], std::move(table));
    });
  }

 private:
  std::span<const Cover> part(std::size_t chunk) const {
    const std::size_t first = chunk * kCoversInChunk;
    return covers_.subspan(first, std::min(kCoversInChunk, covers_.size() - first));
  }
  Digest key(std::size_t chunk) const { return digest_of(digest(part(chunk)).hex(), settings_); }

  std::span<const Cover> covers_;
  Scorer scorer_;
  const TableOptions& options_;
  const Cache& cache_;
  Digest settings_;
};

}  // namespace

CoverList index_covers(std::span<const Path> paths, const Cache& cache, bool reuse) {
  const std::vector<InputFile> files = find_files(paths);
  const Digest key = listing_digest(files);
  const auto read = [&](const TensorFile& file) { return loaded_index(file, files); };
  if (auto known = reuse ? cache.find("covers", key, read) : std::nullopt) return std::move(*known);
  CoverList list = list_covers(files);
  if (list.covers.empty()) {
    throw Error("none of the {} files is a usable JPEG ({}: {}); `stegpool prepare` makes covers",
                files.size(), list.skipped.front().path.string(), list.skipped.front().reason);
  }
  if (reuse) cache.store("covers", key, stored_index(list, files));
  return list;
}

CoverSplit split_covers(std::vector<Cover> covers, const ExperimentConfig& config) {
  Random(config.study.seed.with("split")).shuffle(covers);
  covers.resize(std::min(covers.size(), config.cover_limit));
  const auto count = static_cast<std::size_t>(
      config.detector_fraction * static_cast<double>(covers.size()) + 1e-9);
  config.study.require_covers(covers.size() - count);
  if (count < kLeastDetectorCovers) {
    throw Error("the detector would learn on {} covers, and needs {}; raise covers.detector", count,
                kLeastDetectorCovers);
  }
  const auto middle = covers.begin() + static_cast<std::ptrdiff_t>(count);
  return {.detector = {covers.begin(), middle}, .bags = {middle, covers.end()}};
}

Digest digest(std::span<const Cover> covers) {
  Digest all;
  for (const Cover& cover : covers) all = digest_of(cover.id.hex(), all);
  return all;
}

std::vector<Detector> train_detectors(std::span<const Cover> covers, const ExperimentConfig& config,
                                      const Cache& cache) {
  std::optional<DetectorData> data;
  std::vector<Detector> detectors;
  for (const Learner* kind : config.detectors) {
    const Digest key = detector_key(covers, config.detector, *kind);
    auto detector =
        cache.find("detectors", key, [](const TensorFile& file) { return Detector::load(file); });
    if (!detector) {
      cache.require_room("detectors", key);
      if (!data) data = extract_detector_data(covers, config.detector);
      detector = Detector::fit(*data, *kind, config.detector.seed);
      cache.store("detectors", key, stored_model(*detector));
    }
    detectors.push_back(std::move(*detector));
  }
  return detectors;
}

void tabulate_shard(std::span<const Cover> covers, const std::vector<Detector>& detectors,
                    const TableOptions& options, const Cache& cache, Shard shard) {
  const TableChunks chunks(covers, detectors, options, cache);
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < chunks.count(); ++i) {
    if (shard.owns(i) && !chunks.find(i)) missing.push_back(i);
  }
  chunks.compute(missing, [](std::size_t /*chunk*/, const ScoreTable& /*stored*/) {});
}

ScoreTable whole_table(std::span<const Cover> covers, const std::vector<Detector>& detectors,
                       const TableOptions& options, const Cache& cache) {
  const TableChunks chunks(covers, detectors, options, cache);
  std::vector<std::unique_ptr<ScoreTable>> parts(chunks.count());
  const auto keep = [&](std::size_t i, ScoreTable part) {
    parts[i] = std::make_unique<ScoreTable>(std::move(part));
  };
  parallel_for(parts.size(), [&](std::size_t i) {
    if (auto found = chunks.find(i)) keep(i, std::move(*found));
  });
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i]) missing.push_back(i);
  }
  chunks.compute(missing, keep);
  ScoreTable table = std::move(*parts.front());
  for (std::size_t i = 1; i < parts.size(); ++i) table.append(*std::exchange(parts[i], nullptr));
  return table;
}

StegoScorer exact_scorer(std::span<const Cover> covers, const ScoreTable& table, Scorer scorer,
                         const CostMethod& method) {
  return [covers, &table, &method, scorer = std::move(scorer)](const BagMembers& members,
                                                               const BagRates& rates, Seed seed) {
    std::vector<ScoreBags> scores;
    scores.reserve(table.detectors());
    for (std::size_t d = 0; d < table.detectors(); ++d) {
      scores.push_back(clean_scores(table, members, d));
    }
    parallel_for(members.size(), [&](std::size_t bag) {
      parallel_for(members[bag].size(), [&](std::size_t i) {
        if (rates[bag][i] == 0) return;
        const Cover& cover = covers[members[bag][i]];
        const Embedder embedder(cover.load(), method);
        const auto each =
            scorer(embedder.stego(rates[bag][i], seed.with(bag).with(i).with(cover.id)));
        for (std::size_t d = 0; d < each.size(); ++d) scores[d][bag][i] = each[d];
      });
    });
    return scores;
  };
}

}  // namespace stegpool
