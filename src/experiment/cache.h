#pragma once

#include <optional>
#include <string_view>

#include "stegpool/core/digest.h"
#include "stegpool/core/error.h"
#include "stegpool/core/safetensors.h"

namespace stegpool {

/// Finished work, in files named by a digest of all that went into it. Files appear whole or not at
/// all, so any number of processes may share a folder, and any may be killed.
class Cache {
 public:
  explicit Cache(Path folder) : folder_(std::move(folder)) {}

  /// `read(file)`, or nothing if the entry is missing or damaged.
  template <class Read>
  auto find(std::string_view kind, const Digest& key, Read read) const
      -> std::optional<decltype(read(TensorFile()))> {
    try {
      return read(open(kind, key));
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  void store(std::string_view kind, const Digest& key, TensorFile file) const;
  /// Throws if `store` would be refused. Call it before long work.
  void require_room(std::string_view kind, const Digest& key) const {
    const OutputFile probe(path_of(kind, key), true);
  }

 private:
  TensorFile open(std::string_view kind, const Digest& key) const;
  Path path_of(std::string_view kind, const Digest& key) const;

  Path folder_;
};

/// One of `count` equal parts of a stage's work.
struct Shard {
  std::size_t index = 0;  ///< from 0
  std::size_t count = 1;

  /// Reads "I/N", where I runs from 1 to N. Anything else is a UsageError.
  static Shard parse(std::string_view text);
  bool owns(std::size_t item) const { return item % count == index; }
};

}  // namespace stegpool
