#include "stegpool/core/json.h"

#include <nlohmann/json.hpp>

#include "stegpool/core/error.h"

namespace stegpool {

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json parse_json_object(std::string_view text, std::string_view what) {
  // Copying and printing recurse, so unbounded nesting would overflow the stack.
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    if (depth > 32) throw Error("{} is nested too deeply", what);
    return true;
  };
  Json value = Json::parse(text, limit_depth, false);
  if (!value.is_object()) throw Error("{} is not a JSON object", what);
  return value;
}

}  // namespace stegpool
