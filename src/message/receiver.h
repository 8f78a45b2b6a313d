#pragma once

#include <map>
#include <string>
#include <vector>

#include "stegpool/core/inputs.h"
#include "stegpool/core/skipped.h"
#include "stegpool/embed/matrix_code.h"
#include "stegpool/message/key.h"

namespace stegpool {

struct ReceivedPart {
  Path path;
  Bytes bytes;
};

/// What some images hold of one message. Parts are numbered from 0.
struct ReceivedMessage {
  std::uint64_t id = 0;
  std::size_t parts = 0;
  std::map<std::size_t, ReceivedPart> whole;
  std::map<std::size_t, Path> damaged;  ///< those of which there is no whole copy

  bool is_complete() const { return parts > 0 && whole.size() == parts; }
  /// The whole parts, joined.
  Bytes bytes() const;
  /// Such as "part 2 of 5 is missing"; empty if the message is complete.
  std::string shortfall() const;
};

struct ReceivedMessages {
  std::vector<ReceivedMessage> messages;  ///< by id
  std::size_t images = 0;                 ///< that could be read
  std::vector<SkippedFile> unreadable;    ///< images that could not; other files are ignored
};

/// Everything that this key opens in the files, whatever their names and order.
ReceivedMessages receive_messages(std::span<const InputFile> files, const Key& key,
                                  const MatrixCoder* coder = nullptr);

/// Twelve hexadecimal digits.
std::string message_name(std::uint64_t id);

}  // namespace stegpool
