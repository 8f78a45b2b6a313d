#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "stegpool/message/key.h"
#include "stegpool/message/survey.h"

namespace stegpool {

struct SendOptions {
  double beta = 0.5;
  bool force = false;
  /// The source of nonces. Only a test that must repeat its result sets another.
  std::function<void(std::span<std::uint8_t>)> random = secure_random;
};

struct SentFile {
  std::optional<std::size_t> part;  ///< from 0; nothing if it carries nothing
  std::size_t bytes = 0;            ///< of the message
  std::size_t changes = 0;
};

struct SentMessage {
  std::uint64_t id = 0;
  std::size_t parts = 0;
  std::vector<SentFile> files;  ///< one for each file of the survey
};

/// Writes each image of the survey to its entry of `outputs`, with its part of the message or else
/// unchanged: all of them, or none. The survey was made for `method` and `rule`, and has a cover
/// and the capacity for the message.
SentMessage send_message(ByteView message, const Key& key, const CoverSurvey& survey,
                         std::span<const Path> outputs, const HidingMethod& method,
                         const Strategy& rule, const SendOptions& options);

}  // namespace stegpool
