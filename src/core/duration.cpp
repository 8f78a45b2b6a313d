#include "stegpool/core/duration.h"

#include <charconv>
#include <cmath>

#include "stegpool/core/error.h"

namespace stegpool {

double parse_seconds(std::string_view text) {
  double amount = 0;
  const char* rest = std::from_chars(text.data(), text.data() + text.size(), amount).ptr;
  const std::string_view unit = text.substr(rest - text.data());
  if (std::isfinite(amount) && amount > 0) {
    if (unit.empty() || unit == "s") return amount;
    if (unit == "m" || unit == "min") return 60 * amount;
    if (unit == "h") return 3600 * amount;
  }
  throw UsageError("'{}' is not a length of time; write it as in 90s, 5m or 2h", text);
}

}  // namespace stegpool
