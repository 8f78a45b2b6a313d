#include "stegpool/report/table.h"

#include <fmt/core.h>

#include <cmath>

#include "stegpool/report/escape.h"

namespace stegpool {
namespace {

std::string four_digits(double value) {
  const bool whole = std::abs(value) >= 1e3 && std::abs(value) < 1e15;
  return whole ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

bool spreadsheet_would_convert(std::string_view text) {
  constexpr auto kNone = std::string_view::npos;
  const std::size_t first = text.find_first_not_of(' ');
  if (first == kNone) return false;
  const bool formula = std::string_view("=+-@\t\r\n").find(text[first]) != kNone;
  const bool numeric = text.find_first_of("0123456789") < text.find_first_of("eE") &&
                       text.find_first_not_of("0123456789eE+-.,:/% ") == kNone;
  return formula || numeric;
}

std::string csv_field(const Cell& cell) {
  if (cell.is_number()) return cell.exact();
  std::string text = clean_utf8(cell.exact());
  if (spreadsheet_would_convert(text)) text.insert(0, 1, '\'');
  // Spreadsheets in many countries also split at semicolons and tabs.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

Cell::Cell(double value) {
  if (!std::isfinite(value)) return;
  exact_ = fmt::format("{}", value);
  brief_ = four_digits(value);
}

Cell::Cell(float value) : Cell(static_cast<double>(value)) {
  if (is_number()) exact_ = fmt::format("{}", value);
}

Cell Cell::fixed(double value, int decimals) {
  Cell cell;
  if (std::isfinite(value)) cell.exact_ = cell.brief_ = fmt::format("{:.{}f}", value, decimals);
  return cell;
}

std::string csv_line(std::span<const Cell> cells) {
  std::string line;
  for (const Cell& cell : cells) {
    if (&cell != cells.data()) line += ',';
    line += csv_field(cell);
  }
  return line + "\r\n";
}

std::string csv_text(const Table& table) {
  std::string text = csv_line(std::vector<Cell>(table.columns.begin(), table.columns.end()));
  for (const auto& row : table.rows) text += csv_line(row);
  return text;
}

}  // namespace stegpool
