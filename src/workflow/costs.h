#pragma once

#include <string>
#include <vector>

#include "stegpool/core/files.h"
#include "stegpool/core/json.h"

namespace stegpool {

struct CostsOptions {
  Path image;
  Path output;         ///< ends in .npy for the costs, or in .png for a heat map
  std::string method;  ///< by default "juniward" for a JPEG, and "policy" for a pixel image
  Path policy;         ///< a file of `net train policy`, in place of the built-in one
  bool force = false;
};

struct CostsResult {
  Path output;
  std::string method;
  std::vector<std::size_t> shape;
};

/// Writes the cost of changing each luminance coefficient, or each sample of a pixel image.
CostsResult write_costs(const CostsOptions& options);

void to_json(Json& json, const CostsResult& result);
std::string summary(const CostsResult& result);

}  // namespace stegpool
