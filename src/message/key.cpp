#include "stegpool/message/key.h"

#include <sodium.h>

#include <algorithm>
#include <new>

#include "stegpool/core/error.h"

namespace stegpool {
namespace {

// Fixed, because the receiver needs the key before it can read anything from an image.
constexpr std::array<unsigned char, crypto_pwhash_SALTBYTES + 1> kSalt = {"stegpool-hide-v1"};
constexpr std::size_t kPasses = 3;
constexpr std::size_t kMemoryBytes = std::size_t{64} << 20;

void start_sodium() {
  if (sodium_init() < 0) throw Error("libsodium cannot start: the system has no random numbers");
}

std::array<std::uint8_t, 24> full_nonce(const Nonce& nonce, Key::Use use, std::uint8_t retry = 0) {
  std::array<std::uint8_t, 24> full{};
  std::ranges::copy(nonce, full.begin());
  full[nonce.size()] = static_cast<std::uint8_t>(use);
  full[nonce.size() + 1] = retry;
  return full;
}

}  // namespace

void secure_random(std::span<std::uint8_t> bytes) {
  start_sodium();
  randombytes_buf(bytes.data(), bytes.size());
}

Key::Key(std::string_view passphrase) {
  if (passphrase.empty()) throw Error("the passphrase is empty; choose a long one");
  start_sodium();
  if (crypto_pwhash(bytes_.data(), bytes_.size(), passphrase.data(), passphrase.size(),
                    kSalt.data(), kPasses, kMemoryBytes, crypto_pwhash_ALG_ARGON2ID13) != 0) {
    throw std::bad_alloc();
  }
}

Key::Key(const std::array<std::uint8_t, 32>& bytes) : bytes_(bytes) { start_sodium(); }

Key::~Key() { sodium_memzero(bytes_.data(), bytes_.size()); }

void Key::mask(std::span<std::uint8_t> bytes, Use use, const Nonce& nonce,
               std::uint8_t retry) const {
  crypto_stream_xchacha20_xor(bytes.data(), bytes.data(), bytes.size(),
                              full_nonce(nonce, use, retry).data(), bytes_.data());
}

Bytes Key::seal(ByteView plain, ByteView context, const Nonce& nonce) const {
  Bytes sealed(plain.size() + kTagBytes);
  crypto_aead_xchacha20poly1305_ietf_encrypt(sealed.data(), nullptr, plain.data(), plain.size(),
                                             context.data(), context.size(), nullptr,
                                             full_nonce(nonce, Use::kSeal).data(), bytes_.data());
  return sealed;
}

std::optional<Bytes> Key::open(ByteView sealed, ByteView context, const Nonce& nonce) const {
  Bytes plain(sealed.size());
  unsigned long long size = 0;
  if (crypto_aead_xchacha20poly1305_ietf_decrypt(
          plain.data(), &size, nullptr, sealed.data(), sealed.size(), context.data(),
          context.size(), full_nonce(nonce, Use::kSeal).data(), bytes_.data()) != 0) {
    return std::nullopt;
  }
  plain.resize(size);
  return plain;
}

}  // namespace stegpool
