#include "stegpool/message/passphrase.h"

#include <array>

#include "stegpool/core/error.h"
#include "stegpool/message/key.h"

namespace stegpool {
namespace {

std::string utf8_from_utf16(ByteView bytes, bool big_endian) {
  std::u16string units;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    units.push_back(big_endian ? bytes[i] << 8 | bytes[i + 1] : bytes[i + 1] << 8 | bytes[i]);
  }
  try {
    return Path(units).string();
  } catch (const std::filesystem::filesystem_error&) {
    throw Error("the file starts like UTF-16 text, but is not; save it as UTF-8");
  }
}

}  // namespace

std::string passphrase_in(ByteView file) {
  std::string text(text_of(file));
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    text = utf8_from_utf16(file, file[0] == 0xfe);
  }
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  std::erase(text, '\r');
  text.erase(text.find_last_not_of('\n') + 1);
  if (text.empty()) throw Error("the passphrase is empty; write a long one into this file");
  return text;
}

std::string PassphraseSource::read() const {
  constexpr std::size_t kLongest = 1 << 16;
  if (text) return *text;
  if (!file.empty()) {
    return naming_file(file, [&] { return passphrase_in(read_file(file, kLongest)); });
  }
  if (!ask) throw UsageError("a passphrase is needed");
  return ask();
}

std::string generate_passphrase() {
  constexpr std::string_view kAlphabet = "abcdefghijkmnpqrstuvwxyz23456789";
  std::array<std::uint8_t, 25> draws{};
  secure_random(draws);
  std::string passphrase;
  for (const std::uint8_t draw : draws) {
    if (passphrase.size() % 6 == 5) passphrase += '-';
    passphrase += kAlphabet[draw % kAlphabet.size()];
  }
  return passphrase;
}

}  // namespace stegpool
