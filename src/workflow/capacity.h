#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stegpool/core/skipped.h"
#include "stegpool/message/survey.h"

namespace stegpool {

/// The covers and how to use them: all that `capacity` takes, and `hide` takes too.
struct CoverOptions {
  std::vector<Path> paths;
  /// By default juniward, or policy if the covers are pixel images and none is a JPEG.
  std::string method;
  /// A file from `net train`, whose networks then do the embedding in pixel images.
  Path network;
  /// A file from `net train policy`, in place of the built-in policy.
  Path policy;
  /// By default dels for JPEGs and ims for pixel images.
  std::string strategy;
  double beta = 0.5;
  /// Over the whole bag, framing included. By default 0.1bpnzac, or 0.1bpp for pixel images.
  std::optional<Payload> max_rate;
};

/// The options with their defaults filled in and checked against each other.
struct CoverSettings {
  HidingMethod method;
  const Strategy* rule = nullptr;
  Payload max_rate;
};
CoverSettings cover_settings(const CoverOptions& options, std::span<const InputFile> files);

struct NamedMethod {
  std::string_view name;
};
/// What `CoverOptions::method` takes.
std::vector<NamedMethod> hiding_methods();

std::vector<SkippedFile> skipped_in(const CoverSurvey& survey);

struct CapacityResult {
  std::size_t bytes = 0;
  std::size_t covers = 0;  ///< distinct and usable; with none, not even an empty file fits
  std::string method;
  Payload max_rate;
  std::vector<SkippedFile> skipped;
};

/// Exact: `hide` with the same options takes a file of this size, and refuses one byte more.
CapacityResult capacity(const CoverOptions& options);

void to_json(Json& json, const CapacityResult& result);
std::string summary(const CapacityResult& result);

}  // namespace stegpool
