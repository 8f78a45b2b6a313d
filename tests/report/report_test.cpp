#include <cmath>

#include "stegpool/report/escape.h"
#include "stegpool/report/page.h"
#include "stegpool/report/scale.h"
#include "support/support.h"

namespace stegpool {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> labels(const Axis& axis, const std::vector<double>& data) {
  const AxisScale scale(axis, data);
  std::vector<std::string> all;
  for (const auto& tick : scale.ticks()) all.push_back(tick.label);
  return all;
}

TEST(Csv, NumbersStayNumbers) {
  const Table table{{"a", "b"}, {{-3, -0.1}, {0.1F, NAN}, {Cell::fixed(2.0 / 3, 2), {}}}};
  EXPECT_EQ(csv_text(table), "a,b\r\n-3,-0.1\r\n0.1,\r\n0.67,\r\n");
}

TEST(Csv, TextStaysText) {
  const auto line = [](const char* text) { return csv_line(std::vector<Cell>{text}); };
  EXPECT_EQ(line("=1+1"), "'=1+1\r\n");
  EXPECT_EQ(line("  @SUM(A1)"), "'  @SUM(A1)\r\n");
  EXPECT_EQ(line("-x.jpg"), "'-x.jpg\r\n");
  EXPECT_EQ(line("007"), "'007\r\n");
  EXPECT_EQ(line("2024-01-02"), "'2024-01-02\r\n");
  EXPECT_EQ(line("0.1bpc"), "0.1bpc\r\n");
  EXPECT_EQ(line("1.jpg"), "1.jpg\r\n");
  EXPECT_EQ(line("a,\"b\"\nc"), "\"a,\"\"b\"\"\nc\"\r\n");
  EXPECT_EQ(line("a;=1"), "\"a;=1\"\r\n");
  EXPECT_EQ(line("caf\xe9"), "caf\\xe9\r\n");
}

TEST(Escape, KeepsOnlyWhatXmlAllows) {
  EXPECT_EQ(clean_utf8("é€😀\t"), "é€😀\t");
  EXPECT_EQ(clean_utf8("\x1b\xc0\xaf"), "\\x1b\\xc0\\xaf");
  EXPECT_EQ(clean_utf8("\xed\xa0\x80"), "\\xed\\xa0\\x80");
  EXPECT_EQ(clean_utf8("\xef\xbf\xbf"), "\\xef\\xbf\\xbf");
  EXPECT_EQ(clean_utf8("\xe2\x82"), "\\xe2\\x82");
}

TEST(AxisScale, TicksAreRoundNumbers) {
  EXPECT_THAT(labels({}, {0.03, 0.47}), ElementsAre("0", "0.1", "0.2", "0.3", "0.4", "0.5"));
  EXPECT_THAT(labels({}, {-7, 9}), ElementsAre("−10", "−5", "0", "5", "10"));
  EXPECT_THAT(labels({.log = true}, {2, 200}),
              ElementsAre("2", "5", "10", "20", "50", "100", "200"));
  EXPECT_THAT(labels({.log = true}, {0, 1e-5, 0.1}),
              ElementsAre("10⁻⁵", "10⁻⁴", "0.001", "0.01", "0.1"));
}

TEST(AxisScale, CoversAnyData) {
  Random random(Seed{1});
  for (int trial = 0; trial < 500; ++trial) {
    const bool log = trial % 2 == 0;
    const double size = std::pow(10.0, 8 * random.normal());
    std::vector<double> data(1 + random.below(3));
    for (double& value : data) value = size * (log ? std::exp(random.normal()) : random.normal());
    const AxisScale scale({.log = log}, data);
    for (const double value : data) EXPECT_NEAR(scale.fraction(value), 0.5, 0.500001);
    EXPECT_GE(scale.ticks().size(), 2);
    EXPECT_LE(scale.ticks().size(), 11);
  }
}

TEST(Chart, LeavesOutWhatCannotBeDrawn) {
  for (const Mark mark : {Mark::kLineWithMarkers, Mark::kPoints, Mark::kSteps, Mark::kBars}) {
    const std::vector<double> values = {1, 0, NAN, -1, INFINITY, 2};
    const Series series{.mark = mark, .y = values, .low = values, .high = values};
    const std::string svg = svg_text({.y = {.log = true}, .series = {series, {.mark = mark}}});
    EXPECT_THAT(svg, Not(HasSubstr("nan")));
    EXPECT_THAT(svg, Not(HasSubstr("inf")));
  }
}

TEST(Chart, PlacesPointsAndBreaksLines) {
  const Chart chart{
      .series = {{.mark = Mark::kLine, .y = {0, 1, NAN, 2, 4}}}, .width = 400, .height = 100};
  EXPECT_THAT(svg_text(chart), HasSubstr("M0.0 100.0L100.0 75.0M300.0 50.0L400.0 0.0"));
  EXPECT_ERROR(svg_text({.series = {{.x = {1}, .y = {1, 2}}}}), "differ in length");
}

TEST(Chart, HistogramGivesFractions) {
  const Series series = histogram_series("", std::vector<double>{-5, 0.2, 0.7, 1}, 0, 1, 4);
  EXPECT_THAT(series.x, ElementsAre(0, 0.25, 0.5, 0.75, 1));
  EXPECT_THAT(series.y, ElementsAre(0.5, 0, 0.25, 0.25));
}

TEST(Page, EveryTextIsEscaped) {
  const std::string text = "\"><script>&";
  const Axis axis{.label = text, .categories = {text}};
  Page page(text);
  page.heading(text).paragraph(text).preformatted(text).list(std::vector{text});
  page.table({{text}, {{text}}}, text).figure({text, axis, axis, {{.name = text}}}, text);
  EXPECT_THAT(page.html(), Not(HasSubstr("<script")));
  EXPECT_THAT(page.html(), HasSubstr("<td>&quot;&gt;&lt;script&gt;&amp;</td>"));
}

}  // namespace
}  // namespace stegpool
