#pragma once

#include <optional>
#include <string>

#include "stegpool/detect/model.h"
#include "stegpool/detect/sample_pairs.h"
#include "stegpool/image/trailer.h"

namespace stegpool {

/// What a scan found out about one file.
struct ExaminedFile {
  enum class Status { kExamined, kCannotJudge, kNotExamined };

  Path path;
  Status status = Status::kNotExamined;
  std::string reason;  ///< empty for an examined file, unless it repeats another
  std::optional<Trailer> trailer;

  // Of an examined file:
  Digest content;
  double score = 0;  ///< higher is more suspicious
  double bits = 0;   ///< the estimated payload; noise can make it negative
  std::optional<SamplePairsEstimate> sample_pairs;  ///< set for a pixel image
};

std::string_view status_name(ExaminedFile::Status status);

/// Whatever is wrong with the file becomes its reason. Its type comes from its content.
ExaminedFile examine(const Path& path, const Model& model);

}  // namespace stegpool
