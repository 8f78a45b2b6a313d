#include "stegpool/core/output_set.h"

#include <unistd.h>

namespace stegpool {

OutputSet::~OutputSet() {
  files_.clear();
  std::error_code ignored;
  for (; !made_.empty(); made_.pop_back()) std::filesystem::remove(made_.back(), ignored);
}

void OutputSet::add(const Path& path, ByteView bytes) {
  const std::scoped_lock lock(adding_);
  Path folder;
  std::error_code unknown;
  for (const Path& name : path.parent_path()) {
    folder /= name;
    const auto type = std::filesystem::symlink_status(folder, unknown).type();
    if (type == std::filesystem::file_type::not_found) made_.push_back(folder);
  }
  OutputFile& file = *files_.emplace_back(path, std::make_unique<OutputFile>(path, force_)).second;
  file.write(bytes);
  // A file without a name takes a descriptor; leave half of those to the rest of the program.
  if (std::ssize(files_) > sysconf(_SC_OPEN_MAX) / 2) file.set_aside();
}

void OutputSet::commit() {
  for (const auto& [path, file] : files_) {
    file->commit();
    made_.push_back(path);
  }
  made_.clear();
}

}  // namespace stegpool
