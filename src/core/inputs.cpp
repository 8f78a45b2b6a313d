#include "stegpool/core/inputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "stegpool/core/error.h"
#include "stegpool/core/interrupt.h"

namespace stegpool {
namespace {

namespace fs = std::filesystem;

void search_folder(const InputFile& folder, std::vector<InputFile>& found) {
  std::error_code failure;
  for (fs::directory_iterator entry(folder.path, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    check_interrupt();
    InputFile child{entry->path(), folder.relative / entry->path().filename()};
    std::error_code broken;
    if (!entry->is_directory(broken)) {
      if (!entry->is_other(broken)) found.push_back(std::move(child));
    } else if (!entry->is_symlink(broken)) {
      search_folder(child, found);
    }
  }
  if (failure) found.push_back(folder);
}

std::vector<InputFile> files_of(const Path& path) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (failure) throw FileError(path, "read", failure);
  if (!fs::is_directory(status)) return {{path, path.filename()}};
  std::vector<InputFile> found;
  search_folder({path, {}}, found);
  return found;
}

void sort_and_drop_repeats(std::vector<InputFile>& files) {
  const auto name = [](const InputFile& file) -> const std::string& { return file.path.native(); };
  std::stable_sort(files.begin(), files.end(), [&](auto& a, auto& b) { return name(a) < name(b); });
  const auto same = [&](auto& a, auto& b) { return name(a) == name(b); };
  files.erase(std::unique(files.begin(), files.end(), same), files.end());
}

std::string joined(std::span<const Path> paths) {
  return fmt::format("{}", fmt::join(std::vector<std::string>(paths.begin(), paths.end()), ", "));
}

[[noreturn]] void throw_no_files(std::span<const Path> paths) {
  throw Error("no files in {}; name images, or folders that hold them", joined(paths));
}

using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const Path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

}  // namespace

std::vector<InputFile> find_files(std::span<const Path> paths) {
  std::vector<InputFile> files;
  for (const Path& path : paths) {
    for (InputFile& file : files_of(path)) files.push_back(std::move(file));
  }
  if (files.empty()) throw_no_files(paths);
  sort_and_drop_repeats(files);
  return files;
}

std::vector<InputBag> find_bags(std::span<const Path> paths, bool per_folder) {
  if (!per_folder) {
    const auto name = paths.size() <= 3
                          ? joined(paths)
                          : fmt::format("{} and {} more", paths[0].string(), paths.size() - 1);
    return {{name, find_files(paths)}};
  }
  std::map<std::string, std::vector<InputFile>> by_name;
  for (const Path& path : paths) {
    for (InputFile& file : files_of(path)) {
      const bool nested = file.relative.has_parent_path();
      by_name[nested ? path / *file.relative.begin() : path].push_back(std::move(file));
    }
  }
  if (by_name.empty()) throw_no_files(paths);
  std::vector<InputBag> bags;
  for (auto& [name, files] : by_name) {
    sort_and_drop_repeats(files);
    bags.push_back({name, std::move(files)});
  }
  return bags;
}

Digest listing_digest(std::span<const InputFile> files) {
  Digest key;
  for (const InputFile& file : files) {
    std::error_code ignored;  // reading the file will give the cause
    const auto size = std::filesystem::file_size(file.path, ignored);
    const auto time = std::filesystem::last_write_time(file.path, ignored);
    key = digest_of(
        fmt::format("{} {} {}", size, time.time_since_epoch().count(), file.path.string()), key);
  }
  return key;
}

void require_safe_outputs(std::span<const InputFile> inputs, std::span<const Path> outputs,
                          bool force) {
  std::set<FileIdentity> read;
  for (const InputFile& input : inputs) {
    if (const auto identity = identity_of(input.path)) read.insert(*identity);
  }
  std::set<std::string> written;
  for (const Path& output : outputs) {
    if (const auto identity = identity_of(output); identity && read.contains(*identity)) {
      throw Error("{}: is an input, and inputs are never replaced; choose an output outside them",
                  output.string());
    }
    if (!written.insert(output.lexically_normal()).second) {
      throw Error("{}: two outputs would get this name; name the inputs' common parent folder",
                  output.string());
    }
    require_writable(output, force);
  }
}

std::vector<Path> outputs_below(const Path& folder, std::span<const InputFile> inputs, bool force) {
  std::vector<Path> outputs;
  outputs.reserve(inputs.size());
  for (const InputFile& input : inputs) outputs.push_back(folder / input.relative);
  require_safe_outputs(inputs, outputs, force);
  return outputs;
}

}  // namespace stegpool
