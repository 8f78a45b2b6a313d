#include "stegpool/core/payload.h"

#include <array>
#include <charconv>
#include <cmath>

#include "stegpool/core/names.h"

namespace stegpool {
namespace {

struct UnitName {
  std::string_view name;
  Payload::Unit unit;
  double scale;
};

constexpr auto kUnitNames = std::to_array<UnitName>({
    {"bpnzac", Payload::Unit::kBpnzac, 1},
    {"bpc", Payload::Unit::kBpc, 1},
    {"bpp", Payload::Unit::kBpp, 1},
    {"bits", Payload::Unit::kBits, 1},
    {"B", Payload::Unit::kBits, 8},
    {"kB", Payload::Unit::kBits, 8e3},
    {"MB", Payload::Unit::kBits, 8e6},
    {"KiB", Payload::Unit::kBits, 8 << 10},
    {"MiB", Payload::Unit::kBits, 8 << 20},
});

}  // namespace

Payload Payload::parse(std::string_view text) {
  double amount = 0;
  const auto [rest, failure] = std::from_chars(text.data(), text.data() + text.size(), amount);
  std::string_view unit = text.substr(rest - text.data());
  if (failure != std::errc() || !std::isfinite(amount) || amount < 0 || unit.starts_with(',')) {
    throw UsageError("'{}' is not a payload; write it as in 0.4bpnzac, 0.1bpc or 2kB", text);
  }
  while (unit.starts_with(' ')) unit.remove_prefix(1);
  if (unit.empty()) {
    throw UsageError("the payload {0} needs a unit, such as {0}bpnzac, {0}bpc or {0}kB", amount);
  }
  if (unit == "bpnzAC") unit = "bpnzac";  // as the literature spells it
  const UnitName& known = find_named(kUnitNames, "payload unit", unit);
  return {.amount = amount * known.scale, .unit = known.unit};
}

double Payload::bits(const CoverSize& cover) const {
  if (!is_rate()) return amount;
  return amount * static_cast<double>(unit == Unit::kBpnzac ? cover.nonzero_ac : cover.elements);
}

std::string Payload::text() const {
  return fmt::format("{}{}", amount, kUnitNames.at(static_cast<std::size_t>(unit)).name);
}

std::string readable_size(double bytes) {
  if (bytes < 999.5) return fmt::format("{:.0f} bytes", bytes);
  if (bytes < 999.5e3) return fmt::format("{:.3g} kB", bytes / 1e3);
  return fmt::format("{:.2f} MB", bytes / 1e6);
}

}  // namespace stegpool
