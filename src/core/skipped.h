#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stegpool/core/error.h"
#include "stegpool/core/files.h"
#include "stegpool/core/json.h"

namespace stegpool {

/// A file that a run passed over, and why.
struct SkippedFile {
  Path path;
  std::string reason;
};

/// What went wrong, without the file's name.
std::string cause_of(const Error& error);

/// What came of one file: a value, or the reason that there is none.
template <class T>
struct Attempt {
  std::optional<T> value;
  std::string reason;
};

/// Runs `read`, so that one bad file does not end a run over many.
template <class Read>
auto attempt(const Read& read) -> Attempt<decltype(read())> {
  try {
    return {.value = read()};
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    return {.reason = cause_of(error)};
  }
}

/// An Error with the causes, if no file at all could be used.
void require_any_usable(std::size_t usable, std::span<const SkippedFile> skipped);

void to_json(Json& json, const SkippedFile& file);

/// A line for each file; nothing if there are none.
std::string skipped_lines(std::span<const SkippedFile> skipped);

}  // namespace stegpool
