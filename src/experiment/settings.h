#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "stegpool/core/payload.h"

namespace stegpool {

/// One value of a TOML file, or one item of a list. A getter throws an Error if it is of another
/// kind, or out of range.
struct Setting {
  std::variant<std::monostate, std::int64_t, double, std::string> value;
  std::string written;  ///< for messages
  std::size_t line = 0;

  const std::string& text() const;
  std::size_t whole(std::size_t least, std::size_t most) const;
  /// Above 0, and at most 1.
  double fraction() const;
  Payload payload() const;
};

/// A key that a file may hold, such as "bags.sizes".
struct SettingRule {
  std::string_view name;
  std::function<void(const Setting&)> take;
  /// Set for lists, and called before `take` gets each item. One value counts as a list of one.
  std::function<void()> clear = nullptr;
  bool may_be_empty = false;
};

/// Applies a TOML file to rules, and remembers where each key stood.
class SettingsFile {
 public:
  /// Unknown keys and all that a rule throws are reported with their line.
  SettingsFile(std::string_view text, std::string name, const std::vector<SettingRule>& rules);

  bool has(const std::string& key) const { return lines_.contains(key); }
  /// For values that contradict each other. The Error points at the first of `keys` in the file.
  void require(bool sound, const std::vector<std::string>& keys, const std::string& message) const;

 private:
  std::string name_;
  std::map<std::string, std::size_t> lines_;
};

}  // namespace stegpool
