#include "stegpool/experiment/documents.h"

#include "stegpool/core/text.h"
#include "stegpool/core/version.h"
#include "stegpool/experiment/figures.h"
#include "stegpool/report/page.h"

namespace stegpool {
namespace {

constexpr int kCsvDecimals = 6;

/// Calls `visit(place, cells that name it)` for each strategy's results, or for their averages.
template <class Visit>
void for_each_place(const StudyRecord& record, bool averages, Visit visit) {
  const StudyOptions& options = record.results.options();
  const std::size_t senders = options.strategies.size();
  const auto visit_size = [&](std::size_t detector, std::size_t payload, std::size_t size) {
    for (std::size_t s = averages ? senders : 0; s < senders + (averages ? 1 : 0); ++s) {
      for (std::size_t p = 0; p < options.poolers.size(); ++p) {
        visit(ResultPlace{payload, size, {detector, p, s}},
              std::vector<Cell>{
                  record.detectors[detector], options.payloads[payload].text(), options.sizes[size],
                  averages ? "average" : options.strategies[s]->name, options.poolers[p]->name});
      }
    }
  };
  for (std::size_t detector = 0; detector < record.detectors.size(); ++detector) {
    for (std::size_t payload = 0; payload < options.payloads.size(); ++payload) {
      for (std::size_t size = 0; size < options.sizes.size(); ++size) {
        visit_size(detector, payload, size);
      }
    }
  }
}

void add_fractions(std::vector<Cell>& row, std::initializer_list<double> values) {
  for (const double value : values) row.push_back(Cell::fixed(value, kCsvDecimals));
}

std::string rates_csv(const StudyRecord& record, bool averages) {
  Table table{.columns = {"detector", "payload", "bag_size", "strategy", "pooler", "p_e", "low",
                          "high", "p_fa", "p_md"}};
  for_each_place(record, averages, [&](const ResultPlace& place, std::vector<Cell> row) {
    const ErrorRate rate = record.results.rate(place);
    add_fractions(row, {rate.p_e, rate.low, rate.high, rate.false_alarms, rate.misses});
    table.rows.push_back(std::move(row));
  });
  return csv_text(table);
}

std::string runs_csv(const StudyRecord& record) {
  Table table{.columns = {"detector", "payload", "bag_size", "strategy", "pooler", "run", "p_e",
                          "p_fa", "p_md"}};
  for_each_place(record, false, [&](const ResultPlace& place, const std::vector<Cell>& names) {
    for (std::size_t run = 0; run < record.results.options().runs; ++run) {
      const RunErrors& errors = record.results.of_run(place, run);
      std::vector<Cell>& row = table.rows.emplace_back(names);
      row.emplace_back(run + 1);
      add_fractions(row, {errors.p_e(), errors.false_alarms, errors.misses});
    }
  });
  return csv_text(table);
}

Table pooler_table(const StudyResults& results, std::size_t payload, std::size_t detector) {
  const StudyOptions& options = results.options();
  Table table{.columns = {"pooler"}};
  for (const std::size_t size : options.sizes) table.columns.push_back(std::to_string(size));
  table.columns.emplace_back("mean");
  for (std::size_t p = 0; p < options.poolers.size(); ++p) {
    std::vector<Cell> row{options.poolers[p]->name};
    for (std::size_t size = 0; size < options.sizes.size(); ++size) {
      const ErrorRate rate =
          results.rate({payload, size, {detector, p, options.strategies.size()}});
      row.push_back(Cell::fixed(rate.p_e, 3));
    }
    row.push_back(Cell::fixed(results.overall(payload, detector, p), 3));
    table.rows.push_back(std::move(row));
  }
  return table;
}

std::vector<std::string> protocol_of(const StudyRecord& record) {
  const StudyOptions& options = record.results.options();
  const std::size_t learn = options.learn_covers(record.table.covers());
  std::vector<std::string> lines = record.notes;
  lines.push_back(
      fmt::format("The study has {}. In a run, poolers learn on {} pairs of bags from {} and are "
                  "tested on as many pairs "
                  "from {} others.",
                  counted(options.runs, "run"), options.pairs, counted(learn, "cover"),
                  record.table.covers() - learn));
  lines.emplace_back(record.config.exact ? "Every bag was really embedded and scored."
                                         : "Stego scores were drawn from each cover's table.");
  const auto add_if = [&](bool unknown, const char* source) {
    if (unknown) lines.push_back(fmt::format("All poolers but clair learn from {}.", source));
  };
  add_if(options.unknown.strategy, "every strategy except the one in use");
  add_if(options.unknown.payload, "bags with any of the payloads");
  add_if(options.unknown.size, "bags of any of the sizes");
  lines.push_back(fmt::format("Made by stegpool {} with seed {}.", version(), options.seed.value));
  return lines;
}

/// Puts each figure on the page and in a file of its own.
class ReportWriter {
 public:
  explicit ReportWriter(const StudyRecord& record) : record_(record), page_(record.config.title) {}

  std::vector<Document> write() {
    const StudyOptions& options = record_.results.options();
    page_.paragraph(
        "The probability of error is the mean of the false-alarm and missed-detection rates on "
        "bags: 0.5 is guessing. Bands are 95% intervals. bpc is bits for each DCT coefficient.");
    page_.list(protocol_of(record_));
    for (std::size_t d = 0; d < record_.detectors.size(); ++d) add_detector(d);
    page_.heading("The strategies");
    for (const Payload& payload : options.payloads) {
      add(spreading_figure(record_.table, options, payload), payload.text());
    }
    page_.heading("Configuration").preformatted(record_.config.text);
    documents_.push_back({"report.html", page_.html()});
    return std::move(documents_);
  }

 private:
  void add_detector(std::size_t detector) {
    const std::string& name = record_.detectors[detector];
    const std::vector<Payload>& payloads = record_.results.options().payloads;
    for (std::size_t p = 0; p < payloads.size(); ++p) {
      page_.heading(fmt::format("Bags at {}, with the {} detector", payloads[p].text(), name));
      page_.table(pooler_table(record_.results, p, detector),
                  "Probability of error by bag size, averaged over the strategies.");
      for (const Figure& figure : pooling_figures(record_.results, p, detector)) {
        add(figure, name + "-" + payloads[p].text());
      }
    }
    page_.heading(fmt::format("Single images, with the {} detector", name));
    add(estimate_figure(record_.table, detector), name);
  }

  void add(const Figure& figure, const std::string& subject) {
    page_.figure(figure.chart, figure.caption);
    documents_.push_back(
        {fmt::format("figures/{}-{}.svg", figure.name, subject), svg_text(figure.chart)});
  }

  const StudyRecord& record_;
  Page page_;
  std::vector<Document> documents_;
};

}  // namespace

std::vector<Document> documents_of(const StudyRecord& record) {
  std::vector<Document> documents = ReportWriter(record).write();
  documents.push_back({"runs.csv", runs_csv(record)});
  documents.push_back({"averages.csv", rates_csv(record, true)});
  documents.push_back({"results.csv", rates_csv(record, false)});
  return documents;
}

}  // namespace stegpool
