#include "stegpool/workflow/costs.h"

#include <strings.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "stegpool/core/error.h"
#include "stegpool/core/inputs.h"
#include "stegpool/core/npy.h"
#include "stegpool/core/text.h"
#include "stegpool/cost/methods.h"
#include "stegpool/image/jpeg.h"
#include "stegpool/image/pixels_file.h"
#include "stegpool/workflow/heat_map.h"
#include "stegpool/workflow/policy/policy.h"

namespace stegpool {
namespace {

bool wants_heat_map(const Path& output) {
  const auto ends_in = [&](const char* end) {
    return strcasecmp(output.extension().c_str(), end) == 0;
  };
  if (!ends_in(".png") && !ends_in(".npy")) {
    throw UsageError("{}: end the name in .npy for the costs, or in .png for a heat map",
                     output.string());
  }
  return ends_in(".png");
}

// The harmonic mean, since a block's cheap coefficients decide how much it carries.
Matrix<float> block_costs(const CoefficientPlane& plane, std::span<const float> costs) {
  Matrix<float> blocks(plane.block_rows(), plane.block_cols(), kWetCost);
  for (std::size_t row = 0; row < plane.whole_block_rows(); ++row) {
    for (std::size_t col = 0; col < plane.whole_block_cols(); ++col) {
      float sum = 0;
      for (const float cost : costs.subspan(plane.block_offset(row, col), kBlockSize)) {
        sum += 1 / cost;
      }
      blocks(row, col) = kBlockSize / sum;
    }
  }
  return blocks;
}

// Likewise over a pixel's channels.
Matrix<float> pixel_costs(const Pixels& image, std::span<const float> costs) {
  Matrix<float> pixels(image.height, image.width);
  for (std::size_t i = 0; i < pixels.values().size(); ++i) {
    float sum = 0;
    for (const float cost : costs.subspan(i * image.channels, image.channels)) sum += 1 / cost;
    pixels.data()[i] = static_cast<float>(image.channels) / sum;
  }
  return pixels;
}

void write_cost_array(const CostsOptions& options, const CostsResult& result,
                      std::span<const float> costs) {
  OutputFile file(options.output, options.force);
  file.write(npy_header(result.shape));
  file.write(bytes_of(costs));
  file.commit();
}

CostsResult write_jpeg_costs(const CostsOptions& options, const CostMethod& method,
                             bool as_picture) {
  const CoefficientPlane plane =
      naming_file(options.image, [&] { return read_luminance(options.image); });
  const Buffer<float> costs = method.costs(plane).cheaper_direction();
  CostsResult result{
      options.output, std::string(method.name), {plane.block_rows(), plane.block_cols(), 8, 8}};
  if (as_picture) {
    const Pixels map = heat_map(block_costs(plane, costs), 8, plane.width, plane.height);
    write_file(options.output, encode_new_png(map), options.force);
  } else {
    write_cost_array(options, result, costs);
  }
  return result;
}

CostsResult write_policy_costs(const CostsOptions& options, bool as_picture) {
  const Policy policy = read_policy(options.policy);
  const Pixels image =
      naming_file(options.image, [&] { return read_pixel_file(options.image).pixels; });
  const Buffer<float> costs = policy.costs(image).cheaper_direction();
  CostsResult result{options.output, "policy", {image.height, image.width, image.channels}};
  if (as_picture) {
    const Pixels map = heat_map(pixel_costs(image, costs), 1, image.width, image.height);
    write_file(options.output, encode_new_png(map), options.force);
  } else {
    write_cost_array(options, result, costs);
  }
  return result;
}

}  // namespace

CostsResult write_costs(const CostsOptions& options) {
  const bool names_policy = options.method == "policy" || !options.policy.empty();
  const bool for_jpeg = !options.method.empty() && options.method != "policy";
  const CostMethod& method = cost_method(for_jpeg ? options.method : "juniward");
  if (names_policy && for_jpeg) throw UsageError("--policy goes with --method policy");
  const bool as_picture = wants_heat_map(options.output);
  require_safe_outputs(std::array{InputFile{options.image}}, std::array{options.output},
                       options.force);
  if (names_policy || (!for_jpeg && !pixel_format_of(read_start(options.image, 18)).empty())) {
    return write_policy_costs(options, as_picture);
  }
  return write_jpeg_costs(options, method, as_picture);
}

void to_json(Json& json, const CostsResult& result) {
  json = {{"output", result.output.string()}, {"method", result.method}, {"shape", result.shape}};
}

std::string summary(const CostsResult& result) {
  return fmt::format("Wrote the {} costs to {}.\n", result.method,
                     printable(result.output.string()));
}

}  // namespace stegpool
