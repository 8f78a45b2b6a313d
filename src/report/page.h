#pragma once

#include <span>
#include <string>
#include <string_view>

#include "stegpool/report/chart.h"
#include "stegpool/report/table.h"

namespace stegpool {

/// One HTML file that needs no other and runs no script. Every argument is plain text.
class Page {
 public:
  /// The title is also the first heading.
  explicit Page(std::string_view title);

  /// Level 2 is a section, 3 a subsection.
  Page& heading(std::string_view text, int level = 2);
  Page& paragraph(std::string_view text);
  Page& list(std::span<const std::string> items);
  /// Text whose lines and spaces matter, such as a configuration.
  Page& preformatted(std::string_view text);
  Page& table(const Table& table, std::string_view caption = {});
  /// Figures that follow each other stand side by side where there is room.
  Page& figure(const Chart& chart, std::string_view caption = {});

  std::string html() const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace stegpool
