#pragma once

#include <string>

namespace stegpool::cli {

/// Both ask on the terminal, without echo, even when standard input is a pipe.
std::string ask_passphrase();
/// Asks twice, and offers a generated passphrase.
std::string ask_new_passphrase();

}  // namespace stegpool::cli
