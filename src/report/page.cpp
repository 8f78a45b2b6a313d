#include "stegpool/report/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "stegpool/report/escape.h"

namespace stegpool {
namespace {

constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff;
       max-width: 88rem; margin: 2rem auto; padding: 0 1.25rem; overflow-wrap: break-word; }
h1, h2, h3 { line-height: 1.2; }
h2 { margin-top: 2.2rem; padding-bottom: .3rem; border-bottom: 1px solid #ddd; }
p, ul { max-width: 48rem; }
pre { background: #f5f5f5; padding: .8rem; }
pre, .scrolls { overflow-x: auto; }
table { border-collapse: collapse; margin: .8rem 0; font-variant-numeric: tabular-nums; }
caption, figcaption { text-align: left; font-size: .92em; color: #444; }
th, td { padding: .25rem .7rem; text-align: left; vertical-align: top; white-space: pre-wrap; }
th { border-bottom: 1.5px solid #333; }
tbody tr:nth-child(even) { background: #f5f5f5; }
.number { text-align: right; }
figure { display: inline-block; vertical-align: top; max-width: 100%; margin: .8rem 1.2rem .8rem 0;
         break-inside: avoid; }
figure > svg { max-width: 100%; height: auto; }
figcaption { width: 0; min-width: 100%; }
</style>
)";

std::string element(std::string_view tag, std::string_view text, bool number = false) {
  return fmt::format("<{0}{1}>{2}</{0}>", tag, number ? " class=\"number\"" : "",
                     markup_text(text));
}

bool holds_numbers(const Table& table, std::size_t column) {
  return std::ranges::any_of(
      table.rows, [&](const auto& row) { return column < row.size() && row[column].is_number(); });
}

}  // namespace

Page::Page(std::string_view title) : title_(title) { heading(title, 1); }

Page& Page::heading(std::string_view text, int level) {
  body_ += element(fmt::format("h{}", level), text) + '\n';
  return *this;
}

Page& Page::paragraph(std::string_view text) {
  body_ += element("p", text) + '\n';
  return *this;
}

Page& Page::list(std::span<const std::string> items) {
  body_ += "<ul>\n";
  for (const std::string& item : items) body_ += element("li", item) + '\n';
  body_ += "</ul>\n";
  return *this;
}

Page& Page::preformatted(std::string_view text) {
  body_ += element("pre", text) + '\n';
  return *this;
}

Page& Page::table(const Table& table, std::string_view caption) {
  body_ += "<div class=\"scrolls\"><table>\n";
  if (!caption.empty()) body_ += element("caption", caption);
  body_ += "<thead><tr>";
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    body_ += element("th", table.columns[i], holds_numbers(table, i));
  }
  body_ += "</tr></thead>\n<tbody>\n";
  for (const auto& row : table.rows) {
    body_ += "<tr>";
    for (const Cell& cell : row) body_ += element("td", cell.brief(), cell.is_number());
    body_ += "</tr>\n";
  }
  body_ += "</tbody></table></div>\n";
  return *this;
}

Page& Page::figure(const Chart& chart, std::string_view caption) {
  body_ += "<figure>\n" + svg_text(chart);
  if (!caption.empty()) body_ += element("figcaption", caption);
  body_ += "</figure>\n";
  return *this;
}

std::string Page::html() const {
  return fmt::format("{}{}\n</head>\n<body>\n{}</body>\n</html>\n", kPageHead,
                     element("title", title_), body_);
}

}  // namespace stegpool
