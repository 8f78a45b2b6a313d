#include "stegpool/message/header.h"

#include <algorithm>

namespace stegpool {
namespace {

struct HeaderField {
  std::uint64_t Header::*value;
  std::size_t bytes;
};
constexpr auto kHeaderFields = std::to_array<HeaderField>({
    {&Header::version, 1},
    {&Header::message, kMessageIdBytes},
    {&Header::part, 3},
    {&Header::parts, 3},
    {&Header::length, 3},
    {&Header::group_bits, 1},
    {&Header::upper_bits, 4},
    {&Header::retry, 1},
});
constexpr std::size_t kIdentityFields = 5;
/// Zeros before the fields tell a header from the noise that any other image gives.
constexpr std::size_t kCheckBytes = 4;

void append_fields(const Header& header, std::span<const HeaderField> fields, Bytes& bytes) {
  for (const HeaderField& field : fields) {
    for (std::size_t i = 0; i < field.bytes; ++i) bytes.push_back(header.*field.value >> 8 * i);
  }
}

}  // namespace

Bytes Header::identity() const {
  Bytes bytes;
  append_fields(*this, std::span(kHeaderFields).first(kIdentityFields), bytes);
  return bytes;
}

Bytes Header::encrypt(const Key& key) const {
  Bytes bytes(nonce.size() + kCheckBytes);
  std::ranges::copy(nonce, bytes.begin());
  append_fields(*this, kHeaderFields, bytes);
  key.mask(std::span(bytes).subspan(nonce.size()), Key::Use::kHeaderMask, nonce);
  return bytes;
}

std::optional<Header> Header::decrypt(ByteView bytes, const Key& key) {
  Header header{.version = 0};
  std::ranges::copy(bytes.first(header.nonce.size()), header.nonce.begin());
  Bytes plain(bytes.begin() + std::ssize(header.nonce), bytes.end());
  key.mask(plain, Key::Use::kHeaderMask, header.nonce);
  if (std::count(plain.begin(), plain.begin() + kCheckBytes, 0) != kCheckBytes) return std::nullopt;
  std::size_t at = kCheckBytes;
  for (const HeaderField& field : kHeaderFields) {
    for (std::size_t i = 0; i < field.bytes; ++i) {
      header.*field.value |= std::uint64_t{plain[at++]} << 8 * i;
    }
  }
  return header;
}

}  // namespace stegpool
