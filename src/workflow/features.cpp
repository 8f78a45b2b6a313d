#include "stegpool/workflow/features.h"

#include <array>
#include <nlohmann/json.hpp>

#include "stegpool/core/inputs.h"
#include "stegpool/core/npy.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/core/text.h"
#include "stegpool/features/feature_sets.h"
#include "stegpool/image/jpeg.h"

namespace stegpool {

FeaturesResult write_features(const FeaturesOptions& options) {
  const FeatureSet& set = feature_set(options.set);
  FeaturesResult result{.set = options.set,
                        .output = options.output,
                        .names = Path(options.output).replace_extension(".names.txt"),
                        .columns = set.size};
  const std::vector<InputFile> inputs = find_files(options.paths);
  require_safe_outputs(inputs, std::array{result.output, result.names}, options.force);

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
  require_any_usable(result.rows, result.skipped);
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
