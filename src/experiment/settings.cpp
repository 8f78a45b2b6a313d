#include "stegpool/experiment/settings.h"

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "stegpool/core/names.h"

namespace stegpool {
namespace {

struct Entry {
  std::string key;  ///< with its section
  std::size_t line;
  const toml::node* node;
};

bool is_section(std::string_view name, const std::vector<SettingRule>& rules) {
  const std::string start = std::string(name) + ".";
  return std::ranges::any_of(rules, [&](const auto& rule) { return rule.name.starts_with(start); });
}

/// In the order of their lines, so that the first mistake is the one reported.
std::vector<Entry> entries_of(const toml::table& root, const std::vector<SettingRule>& rules) {
  std::vector<Entry> entries;
  for (const auto& [key, node] : root) {
    if (!node.is_table() || !is_section(key.str(), rules)) {
      entries.push_back({std::string(key.str()), key.source().begin.line, &node});
      continue;
    }
    for (const auto& [inner, value] : *node.as_table()) {
      entries.push_back(
          {fmt::format("{}.{}", key.str(), inner.str()), inner.source().begin.line, &value});
    }
  }
  std::ranges::stable_sort(entries, {}, &Entry::line);
  return entries;
}

/// The section, which may be empty, and the key within it.
std::pair<std::string_view, std::string_view> split_key(std::string_view key) {
  const std::size_t dot = key.find('.');
  if (dot == std::string_view::npos) return {{}, key};
  return {key.substr(0, dot), key.substr(dot + 1)};
}

std::string unknown_key_message(const Entry& entry, const std::vector<SettingRule>& rules) {
  const auto [section, key] = split_key(entry.key);
  if (is_section(entry.key, rules)) return fmt::format("'{0}' is a section; write [{0}]", key);
  std::vector<std::string_view> neighbours, sections;
  std::string homes;
  for (const SettingRule& rule : rules) {
    const auto [its_section, its_key] = split_key(rule.name);
    if (its_section == section) neighbours.push_back(its_key);
    if (!its_section.empty() && std::ranges::count(sections, its_section) == 0) {
      sections.push_back(its_section);
    }
    if (its_key != key) continue;
    homes += homes.empty() ? "" : " or ";
    homes +=
        its_section.empty() ? "above the first section" : fmt::format("under [{}]", its_section);
  }
  if (entry.node->is_table() && section.empty())
    return unknown_name_message("section", key, sections);
  if (!homes.empty()) return fmt::format("the key '{}' belongs {}", key, homes);
  return unknown_name_message("key", key, neighbours);
}

Setting setting_of(const toml::node& node) {
  Setting setting{.line = node.source().begin.line};
  if (node.is_integer()) setting.value = node.as_integer()->get();
  if (node.is_floating_point()) setting.value = node.as_floating_point()->get();
  if (node.is_string()) setting.value = node.as_string()->get();
  if (node.is_string()) {
    setting.written = fmt::format("the text \"{}\"", node.as_string()->get());
  } else if (node.is_floating_point()) {
    setting.written = fmt::format("{}", node.as_floating_point()->get());
  } else if (node.is_value()) {
    std::ostringstream written;
    written << toml::node_view(node);
    setting.written = written.str();
  } else {
    setting.written = node.is_array() ? "a list" : "a table";
  }
  return setting;
}

/// Keeps `line` on the item that is being read.
void apply_rule(const SettingRule& rule, const toml::node& node, std::size_t& line) {
  if (rule.clear) rule.clear();
  if (!rule.clear || !node.is_array()) return rule.take(setting_of(node));
  if (node.as_array()->empty() && !rule.may_be_empty) throw Error("the list is empty");
  for (const toml::node& item : *node.as_array()) {
    const Setting setting = setting_of(item);
    line = setting.line;
    rule.take(setting);
  }
}

}  // namespace

const std::string& Setting::text() const {
  if (const auto* found = std::get_if<std::string>(&value)) return *found;
  throw Error("expected text in quotes, not {}", written);
}

std::size_t Setting::whole(std::size_t least, std::size_t most) const {
  std::int64_t number = -1;
  if (const auto* integer = std::get_if<std::int64_t>(&value)) number = *integer;
  const auto* real = std::get_if<double>(&value);
  if (real != nullptr && std::abs(*real) < 0x1p53 && *real == std::floor(*real)) {
    number = static_cast<std::int64_t>(*real);
  }
  const auto found = static_cast<std::size_t>(number);
  if (number >= 0 && found >= least && found <= most) return found;
  throw Error("expected a whole number from {} to {}, not {}", least, most, written);
}

double Setting::fraction() const {
  double number = 0;
  if (const auto* real = std::get_if<double>(&value)) number = *real;
  if (const auto* integer = std::get_if<std::int64_t>(&value))
    number = static_cast<double>(*integer);
  if (number > 0 && number <= 1) return number;
  throw Error("expected a number above 0 and at most 1, not {}", written);
}

Payload Setting::payload() const {
  if (const auto* found = std::get_if<std::string>(&value)) return Payload::parse(*found);
  throw Error("expected a payload in quotes and with a unit, such as \"0.1bpc\", not {}", written);
}

SettingsFile::SettingsFile(std::string_view text, std::string name,
                           const std::vector<SettingRule>& rules)
    : name_(std::move(name)) {
  toml::table root;
  try {
    root = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: not valid TOML in UTF-8: {}", name_, error.source().begin.line,
                error.description());
  }
  if (root.empty()) throw Error("{}:1: the file sets nothing; start from an example", name_);
  for (const Entry& entry : entries_of(root, rules)) {
    const auto rule = std::ranges::find(rules, entry.key, &SettingRule::name);
    if (rule == rules.end()) {
      throw Error("{}:{}: {}", name_, entry.line, unknown_key_message(entry, rules));
    }
    std::size_t line = lines_[entry.key] = entry.line;
    try {
      apply_rule(*rule, *entry.node, line);
    } catch (const Error& error) {
      throw Error("{}:{}: {}: {}", name_, line, entry.key, error.what());
    }
  }
}

void SettingsFile::require(bool sound, const std::vector<std::string>& keys,
                           const std::string& message) const {
  if (sound) return;
  for (const std::string& key : keys) {
    if (has(key)) throw Error("{}:{}: {}: {}", name_, lines_.at(key), key, message);
  }
  throw Error("{}: {}", name_, message);
}

}  // namespace stegpool
