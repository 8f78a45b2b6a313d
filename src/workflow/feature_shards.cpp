#include "stegpool/workflow/feature_shards.h"

#include <array>
#include <fstream>
#include <nlohmann/json.hpp>

#include "stegpool/core/interrupt.h"
#include "stegpool/core/npy.h"
#include "stegpool/core/text.h"
#include "stegpool/core/version.h"
#include "stegpool/features/feature_sets.h"

namespace stegpool {
namespace {

/// One shard's share of the files, and where its work goes. Its receipt is written last.
struct FeatureShard {
  std::span<const InputFile> inputs;
  Path rows, receipt;
  std::string source;  ///< identifies the files, the feature set and the release

  FeatureShard(std::span<const InputFile> all, const FeaturesOptions& options, Shard shard) {
    const std::size_t first = all.size() * shard.index / shard.count;
    inputs = all.subspan(first, all.size() * (shard.index + 1) / shard.count - first);
    rows = Path(options.output).replace_extension(".shards") /
           fmt::format("{}-of-{}.npy", shard.index + 1, shard.count);
    receipt = Path(rows).replace_extension(".json");
    source = fmt::format("{} {} {}", version(), options.set, listing_digest(inputs).hex());
  }

  /// The files that the shard passed over; nothing unless it finished these very inputs.
  std::optional<std::vector<SkippedFile>> skipped() const try {
    const Json record = Json::parse(read_file(receipt));
    if (record.at("source") != source) return std::nullopt;
    std::vector<SkippedFile> files;
    for (const Json& file : record.at("skipped")) {
      files.push_back({file.at("path").get<std::string>(), file.at("reason").get<std::string>()});
    }
    return files;
  } catch (const FileError&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
};

// A shard may be larger than memory. Returns the bytes copied.
std::size_t append_file(const Path& path, std::size_t offset, OutputFile& output) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset));
  std::string piece(std::size_t{1} << 20, '\0');
  std::size_t total = 0;
  while (file) {
    check_interrupt();
    file.read(piece.data(), static_cast<std::streamsize>(piece.size()));
    output.write(std::string_view(piece.data(), file.gcount()));
    total += file.gcount();
  }
  if (!file.eof()) throw FileError(path, "read", {errno, std::generic_category()});
  return total;
}

void concatenate(std::span<const FeatureShard> shards, const FeaturesResult& whole, bool force) {
  const std::string header = npy_header(std::array{whole.rows, whole.columns});
  OutputFile rows(whole.output, force);
  OutputFile names(whole.names, force);
  rows.write(header);
  std::size_t bytes = 0;
  for (const FeatureShard& shard : shards) {
    bytes += append_file(shard.rows, header.size(), rows);
    append_file(feature_names_path(shard.rows), 0, names);
  }
  if (bytes != whole.rows * whole.columns * sizeof(float)) {
    throw Error("{}: a shard has the wrong length; run the shards again",
                shards[0].rows.parent_path().string());
  }
  rows.commit();
  names.commit();
}

}  // namespace

FeaturesResult write_feature_shard(std::span<const InputFile> inputs,
                                   const FeaturesOptions& options) {
  const FeatureShard shard(inputs, options, *options.shard);
  std::filesystem::remove(shard.receipt);
  FeaturesResult result = write_feature_rows(
      shard.inputs,
      {.output = shard.rows, .set = options.set, .force = true, .shard = options.shard});
  write_file(shard.receipt, json_text({{"source", shard.source}, {"skipped", result.skipped}}),
             true);
  return result;
}

FeaturesResult merge_feature_shards(std::span<const InputFile> inputs,
                                    const FeaturesOptions& options) {
  const std::size_t count = *options.merge;
  FeaturesResult whole{.set = options.set,
                       .output = options.output,
                       .names = feature_names_path(options.output),
                       .columns = feature_set(options.set).size};
  std::vector<FeatureShard> shards;
  std::string missing;
  for (std::size_t i = 0; i < count; ++i) {
    if (const auto skipped = shards.emplace_back(inputs, options, Shard{i, count}).skipped()) {
      whole.skipped.insert(whole.skipped.end(), skipped->begin(), skipped->end());
    } else {
      missing += fmt::format(" {}/{}", i + 1, count);
    }
  }
  if (!missing.empty()) {
    throw Error(
        "{}: these shards are missing, or their files have changed:{}; run each with --shard",
        options.output.string(), missing);
  }
  whole.rows = inputs.size() - whole.skipped.size();
  require_any_usable(whole.rows, whole.skipped);
  concatenate(shards, whole, options.force);
  std::error_code ignored;  // the folder stays if it holds anything else
  for (const FeatureShard& shard : shards) {
    for (const Path& file : {shard.receipt, shard.rows, feature_names_path(shard.rows)}) {
      std::filesystem::remove(file, ignored);
    }
  }
  std::filesystem::remove(shards[0].rows.parent_path(), ignored);
  return whole;
}

}  // namespace stegpool
