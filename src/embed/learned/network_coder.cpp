#include "stegpool/embed/learned/network_coder.h"

#include "stegpool/core/error.h"

namespace stegpool {

NetworkCoder::NetworkCoder(CodeNetworks networks)
    : MatrixCoder(networks.task.k), networks_(std::move(networks)) {
  const TableScore score = test_on_table(networks_);
  if (score.errors > 0) {
    throw Error(
        "the networks get {} of their {} cases wrong, which would damage a message; train others "
        "with `stegpool net train {}`",
        score.errors, score.cases, networks_.task.name());
  }
}

void NetworkCoder::embed_groups(ByteView bits, std::span<std::uint8_t> carriers) const {
  CodeRunner(networks_).embed(bits, carriers);
}

void NetworkCoder::extract_groups(ByteView carriers, std::span<std::uint8_t> bits) const {
  CodeRunner(networks_).extract(carriers, bits);
}

NetworkCoder read_network_coder(const Path& path) {
  CodeNetworks networks = read_code_networks(path);
  return naming_file(path, [&] { return NetworkCoder(std::move(networks)); });
}

}  // namespace stegpool
