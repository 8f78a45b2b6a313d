#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stegpool/message/method.h"
#include "stegpool/message/plan.h"

namespace stegpool {

struct SurveyedFile {
  InputFile input;
  bool is_image = false;
  /// Its entry in CoverSurvey::covers, which copies of one picture share.
  std::optional<std::size_t> cover;
  std::string reason;  ///< why it has none
};

/// What a set of files can carry. It takes a few kilobytes a file.
struct CoverSurvey {
  std::vector<SurveyedFile> files;
  /// The distinct usable pictures, sorted by content so that names and order have no say.
  std::vector<CoverRoom> covers;
  std::vector<Digest> contents;
};

/// Reads each file once. `rule` is the strategy to measure for, or null if only the capacity is
/// wanted.
CoverSurvey survey_covers(std::span<const InputFile> files, const HidingMethod& method,
                          const Payload& max_rate, const Strategy* rule);

}  // namespace stegpool
