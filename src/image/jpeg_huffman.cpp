#include "stegpool/image/jpeg_huffman.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace stegpool {
namespace {

constexpr std::size_t kLongestCode = 16;
/// A made-up symbol takes the code of all ones, which the standard forbids.
constexpr int kReservedSymbol = 256;
using CodeLengths = std::array<std::size_t, kReservedSymbol + 1>;

CodeLengths unlimited_code_lengths(const SymbolCounts& counts) {
  // A subtree is named by one of its symbols, negated so that the highest wins a tie.
  using Subtree = std::pair<std::uint64_t, int>;
  std::priority_queue<Subtree, std::vector<Subtree>, std::greater<>> lightest;
  std::array<std::vector<int>, kReservedSymbol + 1> members;
  for (int symbol = 0; symbol <= kReservedSymbol; ++symbol) {
    const std::uint64_t count = symbol == kReservedSymbol ? 1 : counts[symbol];
    if (count == 0) continue;
    lightest.emplace(count, -symbol);
    members[symbol] = {symbol};
  }
  CodeLengths lengths{};
  while (lightest.size() > 1) {
    const Subtree first = lightest.top();
    lightest.pop();
    const Subtree second = lightest.top();
    lightest.pop();
    std::vector<int>& merged = members[-first.second];
    merged.insert(merged.end(), members[-second.second].begin(), members[-second.second].end());
    for (const int symbol : merged) ++lengths[symbol];
    lightest.emplace(first.first + second.first, first.second);
  }
  return lengths;
}

/// How many codes have each length, once none is too long and the reserved one is gone.
CodeLengths limited_length_counts(const CodeLengths& lengths) {
  CodeLengths codes{};
  for (const std::size_t length : lengths) ++codes[length];
  for (std::size_t length = codes.size() - 1; length > kLongestCode; --length) {
    while (codes[length] > 0) {
      std::size_t shorter = length - 2;
      while (codes[shorter] == 0) --shorter;
      codes[length] -= 2;
      ++codes[length - 1];
      codes[shorter + 1] += 2;
      --codes[shorter];
    }
  }
  std::size_t longest = kLongestCode;
  while (codes[longest] == 0) --longest;
  --codes[longest];
  return codes;
}

}  // namespace

HuffmanCodes huffman_codes(ByteView table) {
  HuffmanCodes codes{};
  std::size_t next = kLongestCode;
  std::uint16_t bits = 0;
  for (std::uint16_t length = 1; length <= kLongestCode; ++length, bits *= 2) {
    for (int i = 0; i < table[length - 1]; ++i) codes[table[next++]] = {bits++, length};
  }
  return codes;
}

Bytes optimal_huffman_table(const SymbolCounts& counts) {
  const CodeLengths lengths = unlimited_code_lengths(counts);
  const CodeLengths codes = limited_length_counts(lengths);
  Bytes table(codes.begin() + 1, codes.begin() + 1 + kLongestCode);
  for (int symbol = 0; symbol < kReservedSymbol; ++symbol) {
    if (lengths[symbol] > 0) table.push_back(symbol);
  }
  std::ranges::stable_sort(std::span(table).subspan(kLongestCode), {},
                           [&](std::uint8_t symbol) { return lengths[symbol]; });
  return table;
}

}  // namespace stegpool
