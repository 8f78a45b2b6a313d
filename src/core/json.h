#pragma once

// Only the declaration: a source file that builds or reads JSON includes <nlohmann/json.hpp>.
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace stegpool {

using Json = nlohmann::ordered_json;

/// Valid JSON whatever the strings hold: bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value, int indent = -1);

/// Throws an Error that names `what` unless the text is a JSON object.
Json parse_json_object(std::string_view text, std::string_view what);

}  // namespace stegpool
