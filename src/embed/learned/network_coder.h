#pragma once

#include "stegpool/embed/learned/code_networks.h"
#include "stegpool/embed/matrix_code.h"

namespace stegpool {

/// Matrix coding in which trained networks compute every group. They give the same bytes as
/// DirectCoder at their k, so either can read what the other wrote.
class NetworkCoder final : public MatrixCoder {
 public:
  /// Runs the whole truth table first, and throws an Error if any case comes out wrong.
  explicit NetworkCoder(CodeNetworks networks);

 private:
  void embed_groups(ByteView bits, std::span<std::uint8_t> carriers) const override;
  void extract_groups(ByteView carriers, std::span<std::uint8_t> bits) const override;

  CodeNetworks networks_;
};

/// From a file of `net train`. Errors name the file.
NetworkCoder read_network_coder(const Path& path);

}  // namespace stegpool
