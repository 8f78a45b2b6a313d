#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>

#include "stegpool/core/buffer.h"

namespace stegpool {

using Path = std::filesystem::path;

inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;

/// A whole file, or pipe. One of more than `limit` bytes is refused.
Bytes read_file(const Path& path, std::size_t limit = kMaxFileBytes);

/// At most the first `count` bytes: enough to tell a file's type without reading all of it.
Bytes read_start(const Path& path, std::size_t count);

/// Throws unless `path` is free, or `force` allows replacing it. Call it before long work.
void require_writable(const Path& path, bool force);

/// A file that gets its name only once it is whole. Until then it has no name at all where the file
/// system allows that, so that even a kill leaves nothing behind. Missing folders are created.
class OutputFile {
 public:
  OutputFile(Path path, bool force);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(ByteView bytes);
  void write(std::string_view text);
  /// Replaces the first bytes, for a header that depends on what followed it.
  void rewrite_start(std::string_view text);
  /// Ends writing and frees the descriptor, at the price of a hidden name until `commit`.
  void set_aside();
  void commit();

 private:
  bool link_as(const Path& name) const;

  Path path_;
  Path temporary_;  ///< empty while the file has no name
  bool force_;
  int descriptor_ = -1;
};

void write_file(const Path& path, ByteView bytes, bool force);
void write_file(const Path& path, std::string_view text, bool force);

template <class T, std::size_t kExtent>
ByteView bytes_of(std::span<T, kExtent> values) {
  return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size_bytes()};
}
inline std::string_view text_of(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace stegpool
