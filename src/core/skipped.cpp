#include "stegpool/core/skipped.h"

#include <nlohmann/json.hpp>

#include "stegpool/core/text.h"

namespace stegpool {

std::string cause_of(const Error& error) {
  const auto* refused = dynamic_cast<const FileError*>(&error);
  return refused != nullptr ? "cannot be read: " + refused->code().message() : error.what();
}

void require_any_usable(std::size_t usable, std::span<const SkippedFile> skipped) {
  if (usable > 0 || skipped.empty()) return;
  const std::string first = fmt::format("{}: {}", skipped[0].path.string(), skipped[0].reason);
  if (skipped.size() == 1) throw Error("{}", first);
  throw Error("none of the {} files can be used; the first is {}", skipped.size(), first);
}

void to_json(Json& json, const SkippedFile& file) {
  json = {{"path", file.path.string()}, {"reason", file.reason}};
}

std::string skipped_lines(std::span<const SkippedFile> skipped) {
  if (skipped.empty()) return "";
  std::string text = fmt::format("Passed over {}:\n", counted(skipped.size(), "file"));
  for (const SkippedFile& file : skipped) {
    text += fmt::format("  {}: {}\n", printable(file.path.string()), printable(file.reason));
  }
  return text;
}

}  // namespace stegpool
