#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stegpool/core/files.h"
#include "stegpool/core/json.h"

namespace stegpool {

struct PrepareOptions {
  std::vector<Path> paths;
  Path output;
  int quality = 75;
  bool grey = false;
  /// The side of square covers, each cut from the middle of its image and resampled.
  std::optional<std::size_t> size;
  std::string sampling = "420";
  std::string format = "jpeg";  ///< or "png", for pixel covers
  bool force = false;
};

struct PreparedFile {
  enum class Status { kPrepared, kPassedOver, kFailed };
  Path path;
  Status status = Status::kPassedOver;
  Path output;
  std::string reason;  ///< why there is no cover
  std::size_t width = 0, height = 0;
  bool enlarged = false;
};

struct PrepareResult {
  Path output;
  std::vector<PreparedFile> files;
  std::size_t count(PreparedFile::Status status) const;
};

/// Makes a cover of each image. A damaged image gets a row and does not stop the others; no cover
/// at all is an Error.
PrepareResult prepare(const PrepareOptions& options);

void to_json(Json& json, const PrepareResult& result);
std::string summary(const PrepareResult& result);

}  // namespace stegpool
