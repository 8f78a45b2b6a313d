#pragma once

#include <array>
#include <string>
#include <vector>

#include "stegpool/embed/learned/truth_table.h"
#include "stegpool/net/pass.h"

namespace stegpool {

inline constexpr std::size_t kMaxCodeLayerWidth = 4096;

/// An embedding network with its extraction network.
struct CodeNetworks {
  CodeTask task;
  /// The level of a 0 bit at inputs and outputs: 0 as in the paper, or -1. A 1 bit is 1, and
  /// outputs are thresholded halfway.
  float low = 0;
  net::Network extractor;
  /// One network for the task's `embedding`, or two for its `placing` and `flipping`, which follow
  /// the extractor.
  std::vector<net::Network> embedder;
  std::string training;  ///< how they were made, as JSON

  bool is_staged() const { return embedder.size() == 2; }
  Bytes serialise() const;
  static CodeNetworks parse(ByteView bytes);
};

/// Errors name the file.
CodeNetworks read_code_networks(const Path& path);

/// Runs the networks in batches on one thread. Each byte holds a bit in its lowest place; a last
/// row that is cut short is filled up with zeros.
class CodeRunner {
 public:
  explicit CodeRunner(const CodeNetworks& networks);

  /// Replaces the lowest bit of each carrier.
  void embed(ByteView message, std::span<std::uint8_t> carriers);
  void extract(ByteView carriers, std::span<std::uint8_t> message);

 private:
  static constexpr std::size_t kBatchBits = 4096;
  /// A batch's rows of at most 16 bits, with room to read a whole vector at the last.
  using Rows = std::array<std::uint8_t, kBatchBits + 16>;
  void run(net::Pass& pass, const std::uint8_t* in, std::size_t rows, Rows& out) const;
  void run_joined(net::Pass& pass, const Rows& first, std::size_t first_width, const Rows& second,
                  std::size_t rows, Rows& out);

  CodeTask task_;
  float low_;
  std::size_t batch_rows_;
  net::Pass extractor_;
  std::vector<net::Pass> embedder_;
  Bytes joined_;
};

/// How networks do on every case of their task.
struct TableScore {
  std::size_t cases = 0;
  std::size_t errors = 0;  ///< cases with a wrong stego bit, or a wrong bit extracted from them
  double embedding_error_rate = 0;   ///< the paper's BembER: wrong stego bits
  double extraction_error_rate = 0;  ///< its BextER: message bits lost through both networks
};

TableScore test_on_table(const CodeNetworks& networks);

}  // namespace stegpool
