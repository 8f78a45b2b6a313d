#pragma once

#include <span>
#include <string>
#include <vector>

#include "stegpool/core/digest.h"
#include "stegpool/core/files.h"

namespace stegpool {

struct InputFile {
  Path path;      ///< as it can be opened
  Path relative;  ///< below the folder that was named, or the bare name of a file that was named
};

/// The files that `paths` name, with folders searched recursively, in sorted order and each once.
/// A path that does not exist, or no file at all, is an Error. What cannot be read inside a folder
/// is listed, so that reading it gives the cause. Links to folders, pipes and devices inside a
/// folder are left out.
std::vector<InputFile> find_files(std::span<const Path> paths);

/// Identifies files by their names, sizes and times, without reading them.
Digest listing_digest(std::span<const InputFile> files);

struct InputBag {
  std::string name;
  std::vector<InputFile> files;
};

/// One bag of everything or, with `per_folder`, one for each subfolder of each path. Files that lie
/// directly in a path then form a bag under that path's name.
std::vector<InputBag> find_bags(std::span<const Path> paths, bool per_folder);

/// Throws if an output is one of the inputs (even with `force`), if two outputs share a name, or if
/// one exists without `force`.
void require_safe_outputs(std::span<const InputFile> inputs, std::span<const Path> outputs,
                          bool force);

/// `folder / relative` for each input, checked with require_safe_outputs.
std::vector<Path> outputs_below(const Path& folder, std::span<const InputFile> inputs, bool force);

}  // namespace stegpool
