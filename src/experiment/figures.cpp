#include "stegpool/experiment/figures.h"

#include <algorithm>
#include <numeric>

namespace stegpool {
namespace {

constexpr std::size_t kRocPoints = 400;
constexpr std::size_t kOutputBins = 50;
constexpr std::size_t kSampleBagSize = 10;

/// A method keeps its colour in every figure of every study.
template <class Method>
std::size_t style_of(const Method* method, std::span<const Method> all) {
  return static_cast<std::size_t>(method - all.data());
}

double sorted_quantile(const std::vector<double>& sorted, double fraction) {
  return sorted[static_cast<std::size_t>(fraction * static_cast<double>(sorted.size() - 1))];
}

Series roc_curve(std::vector<double> cover, std::vector<double> stego) {
  std::ranges::sort(cover);
  std::ranges::sort(stego);
  std::vector<double> thresholds = cover;
  thresholds.insert(thresholds.end(), stego.begin(), stego.end());
  std::ranges::sort(thresholds);
  const auto share_above = [](const std::vector<double>& sorted, double threshold) {
    return static_cast<double>(sorted.end() - std::ranges::upper_bound(sorted, threshold)) /
           static_cast<double>(sorted.size());
  };
  Series curve{.mark = Mark::kLine, .x = {1}, .y = {1}};
  for (std::size_t i = 0; i <= kRocPoints; ++i) {
    const double threshold = sorted_quantile(thresholds, static_cast<double>(i) / kRocPoints);
    curve.x.push_back(share_above(cover, threshold));
    curve.y.push_back(share_above(stego, threshold));
  }
  return curve;
}

/// The figures of one detector at one payload.
class PoolingFigures {
 public:
  PoolingFigures(const StudyResults& results, std::size_t payload, std::size_t detector)
      : results_(results), options_(results.options()), payload_(payload), detector_(detector) {}

  Figure by_strategy(std::size_t pooler) const {
    Chart chart = error_chart();
    for (std::size_t s = 0; s < options_.strategies.size(); ++s) {
      chart.series.push_back(as_strategy(error_line(pooler, s), s));
    }
    const std::string_view name = options_.poolers[pooler]->name;
    const char* note = name == "clair"  ? " (the paper's figure 5)"
                       : name == "disc" ? " (the paper's figure 6)"
                                        : "";
    return {fmt::format("strategies-{}", name), chart,
            fmt::format("Each strategy against the {} pooler{}.", name, note)};
  }

  Figure by_pooler() const {
    Chart chart = error_chart();
    for (std::size_t p = 0; p < options_.poolers.size(); ++p) {
      Series& line = chart.series.emplace_back(error_line(p, options_.strategies.size()));
      line.name = options_.poolers[p]->name;
      line.style = style_of(options_.poolers[p], pooler_methods());
    }
    return {"poolers", chart, "Each pooler, averaged over the strategies (the paper's figure 7)."};
  }

  Figure roc(std::size_t pooler) const {
    Chart chart{
        .x = {.label = "False-alarm rate", .low = 0, .high = 1},
        .y = {.label = "Detection rate", .low = 0, .high = 1},
        .series = {{.mark = Mark::kDashedLine, .x = {0, 1}, .y = {0, 1}, .style = kGuideStyle}}};
    for (std::size_t s = 0; s < options_.strategies.size(); ++s) {
      chart.series.push_back(
          as_strategy(roc_curve(outputs(pooler, s, false), outputs(pooler, s, true)), s));
    }
    const std::string_view name = options_.poolers[pooler]->name;
    return {fmt::format("roc-{}", name), chart,
            fmt::format("ROC curves of {} on bags of {}, in the first run.", name,
                        options_.shown_size)};
  }

  Figure histograms(std::size_t pooler) const {
    std::vector<double> covers, all;
    for (std::size_t s = 0; s < options_.strategies.size(); ++s) {
      for (const double output : outputs(pooler, s, false)) covers.push_back(output);
      for (const double output : outputs(pooler, s, true)) all.push_back(output);
    }
    all.insert(all.end(), covers.begin(), covers.end());
    std::ranges::sort(all);
    const double low = sorted_quantile(all, 0.001);
    const double high = std::max(sorted_quantile(all, 0.999), low + 1e-6);
    Chart chart{.x = {.label = "Pooler's output (above 0 means stego)"},
                .y = {.label = "Fraction of bags", .low = 0},
                .series = {histogram_series("cover", covers, low, high, kOutputBins)}};
    chart.series.front().style = kGuideStyle;
    for (std::size_t s = 0; s < options_.strategies.size(); ++s) {
      chart.series.push_back(
          as_strategy(histogram_series("", outputs(pooler, s, true), low, high, kOutputBins), s));
    }
    const std::string_view name = options_.poolers[pooler]->name;
    return {fmt::format("histograms-{}", name), chart,
            fmt::format("Histograms of the scores that {} gives bags of {}, in the first run.",
                        name, options_.shown_size)};
  }

 private:
  Chart error_chart() const {
    return {.x = {.label = "Images in a bag",
                  .log = true,
                  .ticks = {options_.sizes.begin(), options_.sizes.end()}},
            .y = {.label = "Probability of error", .low = 0}};
  }

  Series error_line(std::size_t pooler, std::size_t sender) const {
    Series line{.x = {options_.sizes.begin(), options_.sizes.end()}};
    for (std::size_t size = 0; size < options_.sizes.size(); ++size) {
      const ErrorRate rate = results_.rate({payload_, size, {detector_, pooler, sender}});
      line.y.push_back(rate.p_e);
      line.low.push_back(rate.low);
      line.high.push_back(rate.high);
    }
    return line;
  }

  Series as_strategy(Series series, std::size_t sender) const {
    series.name = options_.strategies[sender]->name;
    series.style = style_of(options_.strategies[sender], strategies());
    return series;
  }

  std::vector<double> outputs(std::size_t pooler, std::size_t sender, bool stego) const {
    return results_.outputs(payload_, {detector_, pooler, sender}, stego);
  }

  const StudyResults& results_;
  const StudyOptions& options_;
  std::size_t payload_, detector_;
};

}  // namespace

std::vector<Figure> pooling_figures(const StudyResults& results, std::size_t payload,
                                    std::size_t detector) {
  const std::vector<const PoolerMethod*>& poolers = results.options().poolers;
  std::vector<std::size_t> featured;
  for (const char* name : {"clair", "disc"}) {
    const auto found = std::ranges::find(poolers, &pooler_method(name));
    if (found != poolers.end()) featured.push_back(found - poolers.begin());
  }
  if (featured.empty()) featured.push_back(0);

  const PoolingFigures make(results, payload, detector);
  std::vector<Figure> figures;
  figures.reserve(2 * featured.size() + 2);
  for (const std::size_t pooler : featured) figures.push_back(make.by_strategy(pooler));
  figures.push_back(make.by_pooler());
  figures.push_back(make.histograms(featured.back()));
  for (const std::size_t pooler : featured) figures.push_back(make.roc(pooler));
  return figures;
}

Figure estimate_figure(const ScoreTable& table, std::size_t detector) {
  const ScoreGrid& grid = table.grid();
  Series median{.name = "median", .x = {0}, .style = 0};
  median.x.insert(median.x.end(), grid.rates.begin(), grid.rates.end());
  for (std::size_t point = 0; point < median.x.size(); ++point) {
    const std::size_t column = point == 0 ? 0 : 1 + (point - 1) * grid.seeds;
    std::vector<double> scores(table.covers());
    for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = table.scores(i, detector)[column];
    std::ranges::sort(scores);
    median.y.push_back(sorted_quantile(scores, 0.5));
    median.low.push_back(sorted_quantile(scores, 0.05));
    median.high.push_back(sorted_quantile(scores, 0.95));
  }
  const std::vector<double> ends{0, grid.rates.back()};
  const Series truth{
      .name = "truth", .mark = Mark::kDashedLine, .x = ends, .y = ends, .style = kGuideStyle};
  return {"estimates",
          {.x = {.label = "True payload (bpc)", .low = 0, .high = ends.back()},
           .y = {.label = "Score (estimated bpc)"},
           .series = {truth, median}},
          "Estimated against true payload, on covers that the detector never saw. The band holds "
          "90% of the images."};
}

Figure spreading_figure(const ScoreTable& table, const StudyOptions& options,
                        const Payload& payload) {
  std::vector<std::size_t> bag(options.shown_size <= 2 * kSampleBagSize ? options.shown_size
                                                                        : kSampleBagSize);
  std::iota(bag.begin(), bag.end(), 0);
  std::ranges::stable_sort(bag, {}, [&](std::size_t i) { return table.curves(i).size.nonzero_ac; });
  BagMembers members;
  members.add(bag);
  Chart chart{.x = {.label = "Image, from the fewest non-zero coefficients to the most"},
              .y = {.label = "Share (bpc)", .low = 0}};
  for (std::size_t i = 1; i <= bag.size(); ++i) chart.x.categories.push_back(std::to_string(i));
  // An absolute payload is meant for a bag of the shown size.
  Payload scaled = payload;
  if (!payload.is_rate()) {
    scaled.amount *= static_cast<double>(bag.size()) / static_cast<double>(options.shown_size);
  }
  for (const Strategy* sender : options.strategies) {
    const BagRates rates =
        spread_messages(table, members, {{sender}, {scaled}, options.beta}, options.seed);
    chart.series.push_back({.name = std::string(sender->name),
                            .mark = Mark::kBars,
                            .y = {rates[0].begin(), rates[0].end()},
                            .style = style_of(sender, strategies())});
  }
  return {
      "spreading", chart,
      fmt::format("How each strategy spreads {} over one bag of {}.", scaled.text(), bag.size())};
}

}  // namespace stegpool
