#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stegpool {

/// A table's cell: text, a number, or nothing. Rows are written as `{name, 3, 0.25, {}}`.
class Cell {
 public:
  Cell() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  Cell(std::string text) : exact_(std::move(text)) {}
  Cell(std::string_view text) : exact_(text) {}
  Cell(const char* text) : exact_(text) {}
  template <std::integral Integer>
  Cell(Integer value) : exact_(std::to_string(value)), brief_(exact_) {}
  /// CSV gets every digit and a page four. A NaN or an infinity gives an empty cell.
  Cell(double value);
  Cell(float value);
  // NOLINTEND(google-explicit-constructor)
  /// A number with this many decimals, in CSV and on a page alike.
  static Cell fixed(double value, int decimals);

  bool is_number() const { return !brief_.empty(); }
  const std::string& exact() const { return exact_; }
  const std::string& brief() const { return is_number() ? brief_ : exact_; }

 private:
  std::string exact_;
  std::string brief_;  ///< empty for text
};

struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
};

/// One line of RFC 4180 CSV in UTF-8, with its CRLF. Text that a spreadsheet would take for a
/// formula, a number or a date gets a leading apostrophe.
std::string csv_line(std::span<const Cell> cells);

/// The heading line and every row.
std::string csv_text(const Table& table);

}  // namespace stegpool
