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

}  // namespace

CostsResult write_costs(const CostsOptions& options) {
  const CostMethod& method = cost_method(options.method);
  const bool as_picture = wants_heat_map(options.output);
  require_safe_outputs(std::array{InputFile{options.image}}, std::array{options.output},
                       options.force);
  const CoefficientPlane plane =
      naming_file(options.image, [&] { return read_luminance(options.image); });
  const Buffer<float> costs = method.costs(plane).cheaper_direction();
  CostsResult result{
      options.output, options.method, {plane.block_rows(), plane.block_cols(), 8, 8}};

  OutputFile file(options.output, options.force);
  if (as_picture) {
    file.write(encode_new_png(heat_map(block_costs(plane, costs), 8, plane.width, plane.height)));
  } else {
    file.write(npy_header(result.shape));
    file.write(bytes_of(std::span(costs)));
  }
  file.commit();
  return result;
}

void to_json(Json& json, const CostsResult& result) {
  json = {{"output", result.output.string()}, {"method", result.method}, {"shape", result.shape}};
}

std::string summary(const CostsResult& result) {
  return fmt::format("Wrote the {} costs to {}.\n", result.method,
                     printable(result.output.string()));
}

}  // namespace stegpool
