#include "stegpool/workflow/single_output.h"

#include <cctype>
#include <string>

namespace stegpool {
namespace {

std::string usual_spelling(std::string extension) {
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (extension == ".jpeg") return ".jpg";
  return extension == ".tiff" ? ".tif" : extension;
}

}  // namespace

bool is_single_output(const Path& output, std::span<const Path> named, const Path& extension) {
  std::error_code absent;
  return named.size() == 1 && !std::filesystem::is_directory(named[0], absent) &&
         !std::filesystem::is_directory(output, absent) && output.has_extension() &&
         usual_spelling(output.extension()) == usual_spelling(extension);
}

}  // namespace stegpool
