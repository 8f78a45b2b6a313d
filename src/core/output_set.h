#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "stegpool/core/files.h"

namespace stegpool {

/// Files that are of use only together: none gets its name before all are whole.
class OutputSet {
 public:
  explicit OutputSet(bool force) : force_(force) {}
  /// Without a commit, removes every file and each folder that was made for one.
  ~OutputSet();
  OutputSet(const OutputSet&) = delete;
  OutputSet& operator=(const OutputSet&) = delete;

  /// Safe to call from any thread.
  void add(const Path& path, ByteView bytes);
  void commit();

 private:
  bool force_;
  std::mutex adding_;
  std::vector<std::pair<Path, std::unique_ptr<OutputFile>>> files_;
  std::vector<Path> made_;  ///< each after the folder that holds it
};

}  // namespace stegpool
