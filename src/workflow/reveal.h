#pragma once

#include <string>
#include <vector>

#include "stegpool/core/skipped.h"
#include "stegpool/message/passphrase.h"

namespace stegpool {

struct RevealOptions {
  std::vector<Path> paths;
  /// If empty, nothing is written and the result alone holds the message.
  Path output;
  PassphraseSource passphrase;
  /// The id of the message to take, where the images hold several.
  std::string message;
  /// A file from `net train`, whose extraction network then reads the images.
  Path network;
  bool force = false;
};

struct RevealResult {
  std::string message;  ///< its id
  Bytes content;
  Path output;
  std::vector<Path> files;          ///< the image of each part, in order
  std::vector<std::string> others;  ///< a line on each further message that the passphrase opens
  std::vector<SkippedFile> skipped;
};

/// Writes the message only if all of it is there and authentic.
RevealResult reveal(const RevealOptions& options);

void to_json(Json& json, const RevealResult& result);
std::string summary(const RevealResult& result);

}  // namespace stegpool
