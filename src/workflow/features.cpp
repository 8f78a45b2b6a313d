#include "stegpool/workflow/features.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "stegpool/core/inputs.h"
#include "stegpool/core/npy.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/core/text.h"
#include "stegpool/features/feature_sets.h"
#include "stegpool/image/jpeg.h"
#include "stegpool/workflow/feature_shards.h"

namespace stegpool {

Path feature_names_path(const Path& output) { return Path(output).replace_extension(".names.txt"); }

std::vector<InputFile> feature_inputs(const FeaturesOptions& options) {
  feature_set(options.set);
  if (options.merge && (options.shard || *options.merge == 0 || *options.merge > kMostShards)) {
    throw UsageError("--merge takes the number of shards, and no --shard");
  }
  if (options.output.has_extension() && options.output.extension() != ".npy") {
    throw UsageError("{}: the features are a NumPy array; end the name in .npy",
                     options.output.string());
  }
  std::vector<InputFile> inputs = find_files(options.paths);
  // Shards must all list the same files, even if their own work lands among them.
  const auto beside = [&](const char* end) { return options.output.stem().concat(end); };
  const std::array own{beside(".shards"), beside(".slurm")};
  std::erase_if(inputs, [&](const InputFile& input) {
    return std::find_first_of(input.relative.begin(), input.relative.end(), own.begin(),
                              own.end()) != input.relative.end();
  });
  require_safe_outputs(inputs, std::array{options.output, feature_names_path(options.output)},
                       options.force);
  return inputs;
}

FeaturesResult write_features(const FeaturesOptions& options) {
  const std::vector<InputFile> inputs = feature_inputs(options);
  if (options.shard) return write_feature_shard(inputs, options);
  if (options.merge) return merge_feature_shards(inputs, options);
  return write_feature_rows(inputs, options);
}

FeaturesResult write_feature_rows(std::span<const InputFile> inputs,
                                  const FeaturesOptions& options) {
  const FeatureSet& set = feature_set(options.set);
  FeaturesResult result{.set = options.set,
                        .output = options.output,
                        .names = feature_names_path(options.output),
                        .columns = set.size};

  OutputFile rows(result.output, options.force);
  OutputFile names(result.names, options.force);
  // Padding gives the header one length for any number of rows.
  const auto header = [&] { return npy_header(std::array{result.rows, result.columns}); };
  rows.write(header());

  Progress progress("Extracting features", inputs.size());
  const auto extract = [&](std::size_t i) {
    return attempt([&] {
      Buffer<float> row(set.size);
      set.extract(read_luminance(inputs[i].path), row);
      return row;
    });
  };
  parallel_in_order(inputs.size(), extract, [&](std::size_t i, const Attempt<Buffer<float>>& row) {
    progress.advance();
    if (!row.value) return result.skipped.push_back({inputs[i].path, row.reason});
    rows.write(bytes_of(std::span(*row.value)));
    names.write(printable(inputs[i].path.string()) + '\n');
    ++result.rows;
  });
  if (!options.shard) require_any_usable(result.rows, result.skipped);
  rows.rewrite_start(header());
  rows.commit();
  names.commit();
  return result;
}

void to_json(Json& json, const FeaturesResult& result) {
  json = {
      {"set", result.set},   {"output", result.output.string()}, {"names", result.names.string()},
      {"rows", result.rows}, {"columns", result.columns},        {"skipped", result.skipped}};
}

std::string summary(const FeaturesResult& result) {
  return skipped_lines(result.skipped) +
         fmt::format("Wrote {} {} features for each of {} to {}, and their names to {}.\n",
                     result.columns, result.set, counted(result.rows, "image"),
                     printable(result.output.string()), printable(result.names.string()));
}

}  // namespace stegpool
