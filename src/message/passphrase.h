#pragma once

#include <functional>
#include <optional>
#include <string>

#include "stegpool/core/files.h"

namespace stegpool {

/// Where a passphrase comes from: the first of these that is set.
struct PassphraseSource {
  std::optional<std::string> text;
  Path file;
  std::function<std::string()> ask;

  std::string read() const;
};

/// The passphrase in a text file, whichever editor saved it: a byte-order mark, UTF-16, CRLF and
/// line breaks at the end make no difference.
std::string passphrase_in(ByteView file);

/// 125 random bits, as five groups of letters and digits that are hard to confuse.
std::string generate_passphrase();

}  // namespace stegpool
