#include "stegpool/image/trailer.h"

#include <png.h>

#include <algorithm>
#include <array>

#include "stegpool/core/files.h"

namespace stegpool {
namespace {

using namespace std::string_view_literals;

struct TrailerSignature {
  std::string_view type;
  std::string_view magic;
  bool is_appended_file;
  /// A file may follow a camera's own trailer, but only a long signature means anything there.
  bool anywhere;
  std::string_view followed_by;
};

constexpr auto kTrailerSignatures = std::to_array<TrailerSignature>({
    {"zip", "PK\3\4", true, true, "PK\5\6\0\0\0\0"sv},
    {"zip", "PK\3\4", true, false},
    {"rar", "Rar!\x1a\7", true, true},
    {"7z", "7z\xbc\xaf\x27\x1c", true, true},
    {"xz", "\3757zXZ\0"sv, true, true},
    {"bzip2", "1AY&SY", true, true},
    {"tar", "\0\0\0\0ustar"sv, true, true},
    {"pdf", "%PDF-", true, true, "%%EOF"},
    {"office", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", true, true},
    {"gzip", "\x1f\x8b\x08", true, false},
    {"zstd", "\x28\xb5\x2f\xfd", true, false},
    {"jpeg", "\xff\xd8\xff", false, false},
    {"mp4", "ftyp", false, true, "mdat"},
    {"jpeg", "\xff\xd8\xff", false, true, "\xff\xdb\0"sv},
});

bool has_signature(std::string_view data, const TrailerSignature& signature) {
  if (!signature.anywhere) return data.starts_with(signature.magic);
  const std::size_t found = data.find(signature.magic);
  return found != std::string_view::npos &&
         data.find(signature.followed_by, found) != std::string_view::npos;
}

}  // namespace

std::size_t png_end(ByteView file) {
  constexpr std::size_t kSignature = 8, kFraming = 12;  // a chunk's length, type and checksum
  std::size_t end = kSignature;
  while (end + kFraming <= file.size()) {
    const ByteView chunk = file.subspan(end);
    end += kFraming + png_get_uint_32(chunk.data());
    if (text_of(chunk.subspan(4, 4)) == "IEND") return std::min(end, file.size());
  }
  return file.size();
}

Trailer describe_trailer(ByteView file, std::size_t offset) {
  const std::string_view data = text_of(file.subspan(offset));
  for (const TrailerSignature& signature : kTrailerSignatures) {
    if (has_signature(data, signature)) {
      return {offset, data.size(), signature.type, signature.is_appended_file};
    }
  }
  const bool blank = data.find_first_not_of("\0\xff\r\n "sv) == std::string_view::npos;
  return {offset, data.size(), blank ? "padding" : "unknown"};
}

}  // namespace stegpool
