#include "stegpool/embed/learned/code_networks.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstring>

#include "stegpool/core/error.h"
#include "stegpool/core/interrupt.h"
#include "stegpool/core/parallel.h"
#include "stegpool/net/elementwise_kernel.h"

namespace stegpool {
namespace {

constexpr std::string_view kCodeFormat = "stegpool-code-networks";
constexpr std::size_t kMaxCodeFileBytes = std::size_t{1} << 28;

net::Network load_dense(const TensorFile& file, const std::string& name, std::size_t inputs,
                        std::size_t outputs) {
  net::Network network = net::Network::load(file, name);
  const bool dense = std::ranges::all_of(network.layers(), [](const net::Layer& layer) {
    return layer.kind == net::Layer::Kind::kDense && layer.width <= kMaxCodeLayerWidth;
  });
  if (!dense || network.inputs() != inputs || network.outputs() != outputs) {
    throw Error("the network '{}' does not fit its task", name);
  }
  return network;
}

CodeTask stored_task(const TensorFile& file) {
  const std::string& written = file.text("groups");
  std::size_t groups = 0;
  std::from_chars(written.data(), written.data() + written.size(), groups);
  try {
    return CodeTask::named(file.text("task"), groups);
  } catch (const UsageError& error) {
    throw Error("the file is damaged: {}", error.what());
  }
}

/// As many as keep the widest layer's outputs in the second-level cache.
std::size_t cached_rows(const net::Network& network) {
  return 32768 / std::ranges::max(network.layers(), {}, &net::Layer::width).width;
}

/// Copies up to `size` bytes from `offset` on, and zeros for those that are missing.
void take_padded(ByteView from, std::size_t offset, std::size_t size, std::uint8_t* to) {
  const std::size_t present = std::min(size, from.size() - offset);
  std::fill_n(std::copy_n(&from[offset], present, to), size - present, 0);
}

/// Each copy of 16 bytes runs past its row, and the next overwrites the excess.
void join_rows(const std::uint8_t* first, std::size_t first_width, const std::uint8_t* second,
               std::size_t second_width, std::size_t rows, std::uint8_t* joined) {
  for (std::size_t row = 0; row < rows; ++row, joined += first_width + second_width) {
    std::memcpy(joined, first + row * first_width, 16);
    std::memcpy(joined + first_width, second + row * second_width, 16);
  }
}

/// The same for rows of one bit, in blocks that the compiler turns into two shuffles.
void interleave_bits(const std::uint8_t* __restrict first, const std::uint8_t* __restrict second,
                     std::size_t rows, std::uint8_t* __restrict joined) {
  for (std::size_t block = 0; block < rows; block += 16) {
    for (std::size_t i = 0; i < 16; ++i) {
      joined[2 * (block + i)] = first[block + i];
      joined[2 * (block + i) + 1] = second[block + i];
    }
  }
}

void replace_lowest_bits(const std::uint8_t* bits, std::span<std::uint8_t> carriers) {
  std::size_t i = 0;
  for (; i + 8 <= carriers.size(); i += 8) {
    std::uint64_t word = 0;
    std::uint64_t lowest = 0;
    std::memcpy(&word, &carriers[i], 8);
    std::memcpy(&lowest, bits + i, 8);
    word = (word & ~0x0101010101010101ULL) | lowest;
    std::memcpy(&carriers[i], &word, 8);
  }
  for (; i < carriers.size(); ++i) carriers[i] = (carriers[i] & ~1U) | bits[i];
}

/// One row of `width` bits for each case in [begin, end).
template <class Value>
Bytes bit_rows(std::size_t begin, std::size_t end, std::size_t width, const Value& value) {
  Bytes bits((end - begin) * width);
  std::uint8_t* next = bits.data();
  for (std::size_t i = begin; i < end; ++i) {
    for (std::size_t j = 0, word = value(i); j < width; ++j) *next++ = (word >> j) & 1U;
  }
  return bits;
}

std::size_t wrong_bits(ByteView found, ByteView expected, std::size_t row, std::size_t width) {
  std::size_t wrong = 0;
  for (std::size_t i = row * width; i < (row + 1) * width; ++i) wrong += found[i] ^ expected[i];
  return wrong;
}

}  // namespace

Bytes CodeNetworks::serialise() const {
  TensorFile file;
  file.set_format(kCodeFormat, 1);
  file.set_text("task", task.name());
  file.set_text("groups", std::to_string(task.groups));
  file.set_text("zero_level", low == 0 ? "0" : "-1");
  file.set_text("training", training);
  extractor.save(file, "extract");
  embedder.front().save(file, is_staged() ? "place" : "embed");
  if (is_staged()) embedder.back().save(file, "flip");
  return file.serialise();
}

CodeNetworks CodeNetworks::parse(ByteView bytes) {
  const TensorFile file = TensorFile::parse(bytes);
  file.require_format(kCodeFormat, 1);
  const CodeTask task = stored_task(file);
  const std::size_t n = task.cover_bits();
  const std::size_t m = task.message_bits();
  const bool staged = file.texts().contains("place.layers");
  std::vector<net::Network> embedder;
  if (staged) embedder.push_back(load_dense(file, "place", 2 * m, m));
  embedder.push_back(load_dense(file, staged ? "flip" : "embed", n + m, n));
  return {task, file.text("zero_level") == "0" ? 0.0F : -1.0F, load_dense(file, "extract", n, m),
          std::move(embedder), file.text("training")};
}

CodeNetworks read_code_networks(const Path& path) {
  const Bytes file = read_file(path, kMaxCodeFileBytes);
  return naming_file(path, [&] { return CodeNetworks::parse(file); });
}

CodeRunner::CodeRunner(const CodeNetworks& networks)
    : task_(networks.task),
      low_(networks.low),
      batch_rows_(std::min(kBatchBits / task_.cover_bits(), cached_rows(networks.extractor))),
      extractor_(networks.extractor),
      joined_(2 * sizeof(Rows)) {
  for (const net::Network& stage : networks.embedder) embedder_.emplace_back(stage);
}

void CodeRunner::run(net::Pass& pass, const std::uint8_t* in, std::size_t rows, Rows& out) const {
  check_interrupt();
  net::bits_to_levels(in, low_, pass.input(rows).values());
  net::levels_to_bits(pass.forward().values(), (low_ + 1) / 2, out.data());
}

void CodeRunner::run_joined(net::Pass& pass, const Rows& first, std::size_t first_width,
                            const Rows& second, std::size_t rows, Rows& out) {
  if (task_.cover_bits() == 1) {
    interleave_bits(first.data(), second.data(), rows, joined_.data());
  } else {
    join_rows(first.data(), first_width, second.data(), task_.message_bits(), rows, joined_.data());
  }
  run(pass, joined_.data(), rows, out);
}

void CodeRunner::embed(ByteView message, std::span<std::uint8_t> carriers) {
  const std::size_t n = task_.cover_bits();
  const std::size_t m = task_.message_bits();
  const std::size_t total = divide_up(carriers.size(), n);
  Rows cover{};
  Rows wanted{};
  Rows out{};
  for (std::size_t row = 0; row < total; row += batch_rows_) {
    const std::size_t rows = std::min(batch_rows_, total - row);
    take_padded(carriers, row * n, rows * n, cover.data());
    take_padded(message, row * m, rows * m, wanted.data());
    if (embedder_.size() == 2) {
      run(extractor_, cover.data(), rows, out);
      run_joined(embedder_.front(), out, m, wanted, rows, wanted);
    }
    run_joined(embedder_.back(), cover, n, wanted, rows, out);
    replace_lowest_bits(out.data(),
                        carriers.subspan(row * n, std::min(rows * n, carriers.size() - row * n)));
  }
}

void CodeRunner::extract(ByteView carriers, std::span<std::uint8_t> message) {
  const std::size_t n = task_.cover_bits();
  const std::size_t m = task_.message_bits();
  const std::size_t total = divide_up(carriers.size(), n);
  Rows bits{};
  for (std::size_t row = 0; row < total; row += batch_rows_) {
    const std::size_t rows = std::min(batch_rows_, total - row);
    take_padded(carriers, row * n, rows * n, bits.data());
    run(extractor_, bits.data(), rows, bits);
    std::copy_n(bits.begin(), std::min(rows * m, message.size() - row * m), &message[row * m]);
  }
}

TableScore test_on_table(const CodeNetworks& networks) {
  const std::size_t n = networks.task.cover_bits();
  const std::size_t m = networks.task.message_bits();
  const TruthTable table = networks.task.embedding();
  std::atomic<std::size_t> errors = 0;
  std::atomic<std::size_t> embedding_errors = 0;
  std::atomic<std::size_t> extraction_errors = 0;
  parallel_pieces(table.answers.size(), 4096, [&](std::size_t begin, std::size_t end) {
    Bytes stego = bit_rows(begin, end, n, [](std::size_t i) { return i; });
    const Bytes message = bit_rows(begin, end, m, [n](std::size_t i) { return i >> n; });
    const Bytes right = bit_rows(begin, end, n, [&](std::size_t i) { return table.answers[i]; });
    Bytes extracted(message.size());
    CodeRunner runner(networks);
    runner.embed(message, stego);
    runner.extract(stego, extracted);
    if (stego == right && extracted == message) return;
    for (std::size_t row = 0; row < end - begin; ++row) {
      const std::size_t misembedded = wrong_bits(stego, right, row, n);
      const std::size_t lost = wrong_bits(extracted, message, row, m);
      embedding_errors += misembedded;
      extraction_errors += lost;
      errors += misembedded + lost > 0 ? 1 : 0;
    }
  });
  const auto rate = [&](std::size_t wrong, std::size_t width) {
    return static_cast<double>(wrong) / static_cast<double>(width * table.answers.size());
  };
  return {table.answers.size(), errors, rate(embedding_errors, n), rate(extraction_errors, m)};
}

}  // namespace stegpool
