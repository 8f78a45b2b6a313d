#include "stegpool/message/frame.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "stegpool/core/error.h"
#include "stegpool/embed/trellis.h"

namespace stegpool {
namespace {

constexpr std::size_t kHeaderBits = 8 * kHeaderBytes;
constexpr int kFrameHeight = 12;
constexpr std::size_t kMostAttempts = 32;
/// The header is divided evenly between the layers, or is all in the lowest bits for the methods
/// that promise to change no others.
constexpr std::array<std::size_t, 2> kHeaderUpperBits = {kHeaderBits / 2, 0};

std::size_t header_size(std::size_t size) { return std::min<std::size_t>(size / 8, 1 << 16); }

Bytes bits_of(ByteView bytes) {
  Bytes bits(8 * bytes.size());
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = bytes[i / 8] >> i % 8 & 1;
  return bits;
}

Bytes bytes_from(ByteView bits) {
  Bytes bytes(bits.size() / 8);
  for (std::size_t i = 0; i < bits.size(); ++i) bytes[i / 8] |= bits[i] << i % 8;
  return bytes;
}

template <class T, class Source>
Buffer<T> pick(const Source& source, std::span<const std::uint32_t> places) {
  Buffer<T> picked(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) picked[i] = static_cast<T>(source[places[i]]);
  return picked;
}

/// Where the header and the body of a frame lie among an image's values.
class FramePlaces {
 public:
  FramePlaces(std::size_t size, const Key& key)
      : size_(size), key_(key), header_(header_size(size)) {
    const Permutation order = keyed_order(Key::Use::kHeaderOrder, {});
    for (std::size_t i = 0; i < header_.size(); ++i) header_[i] = order[i];
  }

  std::span<const std::uint32_t> header() const { return header_; }
  TrellisCode header_code() const {
    return TrellisCode(Permutation(header_.size(), Seed{}), kFrameHeight);
  }

  /// The body's code runs over all values, and takes those of the header for zeros.
  TrellisCode body_code(const Header& header) const {
    return TrellisCode(keyed_order(Key::Use::kBodyOrder, header), kFrameHeight);
  }
  Buffer<std::int16_t> without_header(std::span<const std::int16_t> values) const {
    Buffer<std::int16_t> rest(values.begin(), values.end());
    for (const std::uint32_t place : header_) rest[place] = 0;
    return rest;
  }

  std::size_t body_size() const { return size_ - header_.size(); }
  /// The first `count` places of the body's order that are not the header's.
  std::vector<std::uint32_t> body(const Header& header, std::size_t count) const {
    std::vector<bool> taken(size_);
    for (const std::uint32_t place : header_) taken[place] = true;
    const Permutation order = keyed_order(Key::Use::kBodyOrder, header);
    std::vector<std::uint32_t> places;
    places.reserve(count);
    for (std::size_t i = 0; places.size() < count; ++i) {
      if (const std::uint32_t place = order[i]; !taken[place]) places.push_back(place);
    }
    return places;
  }

 private:
  Permutation keyed_order(Key::Use use, const Header& header) const {
    static_assert(std::endian::native == std::endian::little);
    return {size_, [&](std::span<std::uint32_t> words) {
              std::ranges::fill(words, 0);
              key_.mask({reinterpret_cast<std::uint8_t*>(words.data()), words.size_bytes()}, use,
                        header.nonce, header.retry);
            }};
  }

  std::size_t size_;
  const Key& key_;
  std::vector<std::uint32_t> header_;
};

/// Embeds `body` in `stego`, and notes in `header` how to read it.
void embed_matrix_body(std::span<std::int16_t> stego, const FramePlaces& places,
                       const HidingMethod& method, ByteView body, Header& header) {
  std::size_t k = method.highest_k;
  while (k > method.lowest_k && DirectCoder(k).capacity(places.body_size()) < body.size()) --k;
  header.group_bits = k;
  const DirectCoder direct(k);
  const MatrixCoder& coder = method.coder ? *method.coder : direct;
  const auto used =
      places.body(header, std::min(coder.carriers_for(body.size()), places.body_size()));
  Buffer<std::uint8_t> low_bytes = pick<std::uint8_t>(stego, used);
  coder.embed(body, low_bytes);
  for (std::size_t i = 0; i < used.size(); ++i) {
    stego[used[i]] = static_cast<std::int16_t>((stego[used[i]] & ~1) | (low_bytes[i] & 1));
  }
}

std::optional<Bytes> extract_body(std::span<const std::int16_t> values, const FramePlaces& places,
                                  const Header& header, const MatrixCoder* given) {
  const std::size_t bytes = header.length + kTagBytes;
  if (8 * bytes > places.body_size() || header.upper_bits > 8 * bytes ||
      header.group_bits > kMaxMatrixK) {
    return std::nullopt;
  }
  if (header.group_bits == 0) {
    const TrellisSplit split{header.upper_bits, 8 * bytes - header.upper_bits};
    return bytes_from(places.body_code(header).extract(places.without_header(values), split));
  }
  if (given != nullptr && given->k() != header.group_bits) {
    throw Error("it was not written with the network's code; reveal it without --network");
  }
  const DirectCoder direct(header.group_bits);
  const MatrixCoder& coder = given != nullptr ? *given : direct;
  if (bytes > coder.capacity(places.body_size())) return std::nullopt;
  const auto used = places.body(header, coder.carriers_for(bytes));
  return coder.extract(pick<std::uint8_t>(values, used), bytes);
}

}  // namespace

std::optional<std::size_t> longest_part(std::size_t size, double capacity,
                                        const HidingMethod& method) {
  const double safe_bits = kSafeTrellisLoad * capacity;
  const double header_bits =
      safe_bits * static_cast<double>(header_size(size)) / static_cast<double>(size);
  // A retry moves the body but not the header, so the header gets twice the room.
  if (!(header_bits >= 2 * kHeaderBits)) return std::nullopt;
  const std::size_t body = method.lowest_k == 0
                               ? static_cast<std::size_t>((safe_bits - header_bits) / 8)
                               : DirectCoder(method.lowest_k).capacity(size - header_size(size));
  if (body < kTagBytes) return std::nullopt;
  return std::min(body - kTagBytes, kLongestPart);
}

std::size_t embed_frame(std::span<std::int16_t> values, Costs costs, const HidingMethod& method,
                        const Key& key, Header header, ByteView part) {
  const FramePlaces places(values.size(), key);
  const Costs header_costs(pick<float>(costs.up(), places.header()),
                           pick<float>(costs.down(), places.header()));
  for (const std::uint32_t place : places.header()) costs.forbid(place);
  header.length = part.size();
  const Bytes body = key.seal(part, header.identity(), header.nonce);
  const bool by_matrix = method.lowest_k > 0;

  for (header.retry = 0; header.retry < kMostAttempts; ++header.retry) {
    Buffer<std::int16_t> stego = places.without_header(values);
    if (by_matrix) {
      embed_matrix_body(stego, places, method, body, header);
    } else if (const auto split = places.body_code(header).embed(stego, costs, bits_of(body))) {
      header.upper_bits = split->upper_bits;
    } else {
      continue;
    }
    Buffer<std::int16_t> head = pick<std::int16_t>(values, places.header());
    if (!places.header_code().embed(head, header_costs, bits_of(header.encrypt(key)),
                                    kHeaderUpperBits[by_matrix ? 1 : 0])) {
      continue;
    }
    for (std::size_t i = 0; i < head.size(); ++i) stego[places.header()[i]] = head[i];
    const std::size_t changes =
        std::transform_reduce(stego.begin(), stego.end(), values.begin(), std::size_t{0},
                              std::plus(), std::not_equal_to());
    if (method.write) {
      method.write(stego, values);
    } else {
      std::ranges::copy(stego, values.begin());
    }
    return changes;
  }
  throw Error("too few of its values may change; lower --max-rate, or leave this image out");
}

std::optional<Frame> extract_frame(std::span<const std::int16_t> values, const Key& key,
                                   const MatrixCoder* coder) {
  if (header_size(values.size()) < kHeaderBits) return std::nullopt;
  const FramePlaces places(values.size(), key);
  const Buffer<std::int16_t> head = pick<std::int16_t>(values, places.header());
  for (const std::size_t upper_bits : kHeaderUpperBits) {
    const Bytes bits = places.header_code().extract(head, {upper_bits, kHeaderBits - upper_bits});
    const std::optional<Header> header = Header::decrypt(bytes_from(bits), key);
    if (!header) continue;
    if (header->version != kFormatVersion) {
      throw Error("it has version {} of the format, or is damaged; try a newer stegpool",
                  header->version);
    }
    const std::optional<Bytes> body = extract_body(values, places, *header, coder);
    return Frame{*header, body ? key.open(*body, header->identity(), header->nonce) : std::nullopt};
  }
  return std::nullopt;
}

}  // namespace stegpool
