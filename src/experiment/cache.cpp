#include "stegpool/experiment/cache.h"

#include <charconv>

#include "stegpool/core/version.h"

namespace stegpool {
namespace {

constexpr std::string_view kCacheFormat = "stegpool cache";
constexpr int kCacheVersion = 1;

std::string checksum_of(const TensorFile& file) {
  const Bytes bytes = file.serialise();
  return digest_of(text_of(bytes)).hex();
}

}  // namespace

Path Cache::path_of(std::string_view kind, const Digest& key) const {
  // Another release may compute other numbers from the same settings.
  return folder_ / kind / (digest_of(version(), key).hex() + ".safetensors");
}

TensorFile Cache::open(std::string_view kind, const Digest& key) const {
  TensorFile file = TensorFile::parse(read_file(path_of(kind, key)));
  file.require_format(kCacheFormat, kCacheVersion);
  const std::string stored = file.text("checksum");
  file.set_text("checksum", "");
  if (stored != checksum_of(file)) throw Error("the checksum is wrong");
  return file;
}

void Cache::store(std::string_view kind, const Digest& key, TensorFile file) const {
  file.set_format(kCacheFormat, kCacheVersion);
  file.set_text("checksum", "");
  file.set_text("checksum", checksum_of(file));
  write_file(path_of(kind, key), file.serialise(), true);
}

Shard Shard::parse(std::string_view text) {
  const auto number = [](std::string_view digits) {
    std::size_t value = 0;
    const char* end = digits.data() + digits.size();
    return std::from_chars(digits.data(), end, value).ptr == end ? value : 0;
  };
  const std::size_t slash = text.find('/');
  const std::size_t index = number(text.substr(0, slash));
  const std::size_t count = slash == std::string_view::npos ? 0 : number(text.substr(slash + 1));
  if (index < 1 || index > count) {
    throw UsageError("'{}' is not a shard; write I/N with I from 1 to N, as in 3/8", text);
  }
  return {.index = index - 1, .count = count};
}

}  // namespace stegpool
