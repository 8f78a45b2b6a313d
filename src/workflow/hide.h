#pragma once

#include "stegpool/message/passphrase.h"
#include "stegpool/workflow/capacity.h"

namespace stegpool {

struct HideOptions {
  Path file;
  /// The bytes to hide, in place of `file`.
  std::optional<Bytes> message;
  CoverOptions covers;
  /// A folder; or, for a single cover, a file name with the same extension.
  Path output;
  PassphraseSource passphrase;
  bool force = false;
};

struct HiddenFile {
  Path path;
  Path output;
  std::optional<std::size_t> part;  ///< from 1; nothing if it was copied unchanged
  std::size_t bytes = 0;            ///< of the message
  std::size_t changes = 0;
  double rate = 0;  ///< in the unit of `max_rate`, framing included
};

struct HideResult {
  std::string message;  ///< its id, which `reveal` reports too
  std::size_t bytes = 0;
  std::size_t capacity = 0;
  std::size_t parts = 0;
  std::string method;
  std::string strategy;
  Payload max_rate;
  double rate = 0;  ///< over all usable covers
  Path output;
  std::vector<HiddenFile> files;     ///< the usable covers
  std::vector<SkippedFile> skipped;  ///< the images among them are copied unchanged
};

/// Encrypts a file and spreads it over copies of the covers. Either all are written, or none.
HideResult hide(const HideOptions& options);

void to_json(Json& json, const HideResult& result);
std::string summary(const HideResult& result);

}  // namespace stegpool
