#include "stegpool/embed/matrix_code.h"

#include <algorithm>
#include <cstring>

#include "stegpool/core/error.h"
#include "stegpool/core/parallel.h"

namespace stegpool {
namespace {

std::size_t group_syndrome(ByteView group) {
  std::size_t syndrome = 0;
  for (std::size_t i = 0; i < group.size(); ++i) syndrome ^= (group[i] & 1U) * (i + 1);
  return syndrome;
}

/// Eight bytes of 0 or 1 from one byte, and back, each by one multiplication.
void spread_bits(std::uint8_t byte, std::uint8_t* bits) {
  const std::uint64_t picked = (byte * 0x0101010101010101ULL) & 0x8040201008040201ULL;
  const std::uint64_t ones = ((picked + 0x7f7f7f7f7f7f7f7fULL) >> 7) & 0x0101010101010101ULL;
  std::memcpy(bits, &ones, sizeof ones);
}
std::uint8_t gather_bits(const std::uint8_t* bits) {
  std::uint64_t ones = 0;
  std::memcpy(&ones, bits, sizeof ones);
  return static_cast<std::uint8_t>((ones * 0x0102040810204080ULL) >> 56);
}

}  // namespace

MatrixCoder::MatrixCoder(std::size_t k) : k_(k) {
  if (k < 1 || k > kMaxMatrixK) {
    throw UsageError("matrix coding needs a k of 1 to {}, not {}", kMaxMatrixK, k);
  }
}

/// Calls `job(first byte, bytes, first carrier, carriers, zeroed room for their message bits)`.
template <class Job>
void MatrixCoder::for_each_piece(std::size_t bytes, std::size_t carriers, const Job& job) const {
  if (bytes > capacity(carriers)) {
    throw Error("{} bytes need {} samples at k = {}, and there are {}", bytes, carriers_for(bytes),
                k_, carriers);
  }
  // A multiple of k bytes is a whole number of groups.
  parallel_pieces(bytes, 2048 * k_, [&](std::size_t begin, std::size_t end) {
    Bytes bits(round_up(8 * (end - begin), k_));
    job(begin, end - begin, carriers_for(begin), carriers_for(end - begin), std::span(bits));
  });
}

void MatrixCoder::embed(ByteView message, std::span<std::uint8_t> carriers) const {
  for_each_piece(message.size(), carriers.size(),
                 [&](std::size_t byte, std::size_t bytes, std::size_t first, std::size_t count,
                     std::span<std::uint8_t> bits) {
                   for (std::size_t i = 0; i < bytes; ++i) {
                     spread_bits(message[byte + i], &bits[8 * i]);
                   }
                   embed_groups(bits, carriers.subspan(first, count));
                 });
}

Bytes MatrixCoder::extract(ByteView carriers, std::size_t bytes) const {
  Bytes message(std::min(bytes, capacity(carriers.size())));
  for_each_piece(bytes, carriers.size(),
                 [&](std::size_t byte, std::size_t length, std::size_t first, std::size_t count,
                     std::span<std::uint8_t> bits) {
                   extract_groups(carriers.subspan(first, count), bits);
                   for (std::size_t i = 0; i < length; ++i) {
                     message[byte + i] = gather_bits(&bits[8 * i]);
                   }
                 });
  return message;
}

void DirectCoder::embed_groups(ByteView bits, std::span<std::uint8_t> carriers) const {
  for (std::size_t g = 0; g < bits.size() / k(); ++g) {
    const std::span group = carriers.subspan(g * group_size(), group_size());
    std::size_t place = group_syndrome(group);
    for (std::size_t j = 0; j < k(); ++j) place ^= std::size_t{bits[g * k() + j]} << j;
    // Place 0 means no change. Half of all groups at k = 1 have it, so a branch would be slow.
    group[std::max<std::size_t>(place, 1) - 1] ^= place != 0 ? 1 : 0;
  }
}

void DirectCoder::extract_groups(ByteView carriers, std::span<std::uint8_t> bits) const {
  for (std::size_t g = 0; g < bits.size() / k(); ++g) {
    const std::size_t syndrome = group_syndrome(carriers.subspan(g * group_size(), group_size()));
    for (std::size_t j = 0; j < k(); ++j) bits[g * k() + j] = (syndrome >> j) & 1U;
  }
}

}  // namespace stegpool
