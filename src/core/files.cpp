#include "stegpool/core/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include "stegpool/core/error.h"
#include "stegpool/core/payload.h"

namespace stegpool {
namespace {

[[noreturn]] void throw_errno(const Path& path, const char* action) {
  throw FileError(path, action, {errno, std::generic_category()});
}

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};

Bytes read_at_most(const Path& path, std::size_t count, std::size_t expected) {
  const std::unique_ptr<std::FILE, CloseStream> stream(std::fopen(path.c_str(), "rbe"));
  if (!stream) throw_errno(path, "read");
  Bytes bytes;
  std::size_t filled = 0;
  while (filled == bytes.size() && filled < count) {
    bytes.resize(std::min(count, std::max(expected + 1, 2 * filled)));
    filled += std::fread(bytes.data() + filled, 1, bytes.size() - filled, stream.get());
  }
  if (std::ferror(stream.get()) != 0) throw_errno(path, "read");
  bytes.resize(filled);
  return bytes;
}

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

Path temporary_beside(const Path& path) {
  std::random_device entropy;
  return folder_of(path) / fmt::format(".stegpool-{:08x}{:08x}.part", entropy(), entropy());
}

}  // namespace

Bytes read_file(const Path& path, std::size_t limit) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) throw_errno(path, "read");
  const auto size = static_cast<std::size_t>(status.st_size);
  Bytes bytes = size <= limit ? read_at_most(path, limit + 1, size) : Bytes();
  if (std::max(size, bytes.size()) > limit) {
    throw Error("the file is larger than the limit of {}",
                readable_size(static_cast<double>(limit)));
  }
  return bytes;
}

Bytes read_start(const Path& path, std::size_t count) { return read_at_most(path, count, count); }

void require_writable(const Path& path, bool force) {
  struct stat status {};
  const bool exists = lstat(path.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) throw_errno(path, "write");
  if (S_ISLNK(status.st_mode)) {
    // Replacing it would remove the link, which may be the system's, such as /dev/stdout.
    throw Error("{}: is a link; name a file for the output", path.string());
  }
  if (!path.has_filename() || (exists && !S_ISREG(status.st_mode))) {
    throw Error("{}: is a folder or a device; name a file for the output", path.string());
  }
  if (exists && !force) {
    throw Error("{}: already exists; choose another name, or replace it with --force",
                path.string());
  }
}

OutputFile::OutputFile(Path path, bool force) : path_(std::move(path)), force_(force) {
  require_writable(path_, force_);
  std::error_code failure;
  std::filesystem::create_directories(folder_of(path_), failure);
  if (failure) throw FileError(folder_of(path_), "create the folder", failure);
  descriptor_ = open(folder_of(path_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor_ >= 0) return;
  // Network file systems and memory cards have no nameless files.
  temporary_ = temporary_beside(path_);
  descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw_errno(path_, "write");
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_errno(path_, "write");
    bytes = bytes.subspan(std::max<ssize_t>(written, 0));
  }
}

void OutputFile::write(std::string_view text) { write(bytes_of(std::span(text))); }

void OutputFile::rewrite_start(std::string_view text) {
  if (lseek(descriptor_, 0, SEEK_SET) < 0) throw_errno(path_, "write");
  write(text);
  if (lseek(descriptor_, 0, SEEK_END) < 0) throw_errno(path_, "write");
}

bool OutputFile::link_as(const Path& name) const {
  const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
  return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void OutputFile::set_aside() {
  if (descriptor_ < 0) return;
  if (temporary_.empty()) {
    temporary_ = temporary_beside(path_);
    if (!link_as(temporary_)) throw_errno(path_, "write");
  }
  if (close(std::exchange(descriptor_, -1)) != 0) throw_errno(path_, "write");
}

void OutputFile::commit() {
  if (temporary_.empty() && link_as(path_)) return;
  set_aside();  // a link cannot replace a file, but a rename can
  require_writable(path_, force_);
  if (std::rename(temporary_.c_str(), path_.c_str()) != 0) throw_errno(path_, "write");
  temporary_.clear();
}

void write_file(const Path& path, ByteView bytes, bool force) {
  OutputFile file(path, force);
  file.write(bytes);
  file.commit();
}

void write_file(const Path& path, std::string_view text, bool force) {
  write_file(path, bytes_of(std::span(text)), force);
}

}  // namespace stegpool
