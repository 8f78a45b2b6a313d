#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "stegpool/core/text.h"
#include "stegpool/report/table.h"
#include "stegpool/workflow/scan.h"

namespace stegpool {
namespace {

bool was_examined(const ExaminedFile& file) {
  return file.status == ExaminedFile::Status::kExamined;
}

std::string_view score_unit(const ExaminedFile& file) {
  return file.sample_pairs ? "sigma" : "bpc";
}

Json file_json(const ExaminedFile& file) {
  Json trailer;
  if (file.trailer) {
    trailer = {{"offset", file.trailer->offset},
               {"bytes", file.trailer->bytes},
               {"type", file.trailer->type}};
  }
  return {{"path", file.path.string()},
          {"status", status_name(file.status)},
          {"score", was_examined(file) ? Json(file.score) : Json()},
          {"score_unit", was_examined(file) ? Json(score_unit(file)) : Json()},
          {"reason", file.reason.empty() ? Json() : Json(file.reason)},
          {"trailer", std::move(trailer)}};
}

std::string file_line(const ExaminedFile& file) {
  std::string line = was_examined(file)
                         ? fmt::format("  {:>7.3f} {:<5}", file.score, score_unit(file))
                         : fmt::format("  {:<13}", status_name(file.status));
  line += "  " + printable(file.path.string());
  if (!file.reason.empty()) line += ": " + printable(file.reason);
  if (file.trailer) {
    line += fmt::format(" [{} of {} data follow the image, at byte {}]",
                        readable_size(static_cast<double>(file.trailer->bytes)), file.trailer->type,
                        file.trailer->offset);
  }
  return line + '\n';
}

std::string verdict_lines(const ScannedBag& bag, double false_alarm) {
  constexpr std::array kHeadlines{"HIDDEN DATA DETECTED", "no hidden data detected",
                                  "cannot judge"};
  const auto examined = static_cast<std::size_t>(std::ranges::count_if(bag.files, was_examined));
  std::string headline = kHeadlines.at(static_cast<std::size_t>(bag.verdict));
  if (bag.verdict == ScannedBag::Verdict::kNotDetected && examined < bag.files.size()) {
    headline += fmt::format(" in {} of {} files", examined, bag.files.size());
  }
  std::string text =
      fmt::format("{}: {}\n  {}\n", printable(bag.name), headline, printable(bag.reason));
  if (bag.verdict == ScannedBag::Verdict::kDetected) {
    text += fmt::format("  The hidden data is roughly {}.\n",
                        readable_size(bag.estimated_bytes.value_or(0)));
  }
  if (bag.methods.empty()) return text;
  const auto tested = std::ranges::count_if(bag.files, [](const ExaminedFile& file) {
    return was_examined(file) && file.reason.empty();  // a copy has a reason, and counts once
  });
  text +=
      fmt::format("  Tested {} for {} embedding: p = {:.2g}, against a false-alarm rate of {}.\n",
                  counted(tested, "image"), fmt::join(bag.methods, " and "),
                  bag.p_value.value_or(1), false_alarm);
  if (examined < bag.files.size()) {
    text += fmt::format("  Nothing is known about the {} that could not be judged or read.\n",
                        counted(bag.files.size() - examined, "other file"));
  }
  return text;
}

}  // namespace

void to_json(Json& json, const ScanResult& result) {
  Json bags = Json::array();
  for (const ScannedBag& bag : result.bags) {
    Json files = Json::array();
    for (const ExaminedFile& file : bag.files) files.push_back(file_json(file));
    bags.push_back({{"name", bag.name},
                    {"verdict", verdict_name(bag.verdict)},
                    {"reason", bag.reason},
                    {"p_value", bag.p_value ? Json(*bag.p_value) : Json()},
                    {"estimated_bytes",
                     bag.estimated_bytes ? Json(std::llround(*bag.estimated_bytes)) : Json()},
                    {"methods", bag.methods},
                    {"files", std::move(files)}});
  }
  json = {{"bags", std::move(bags)},
          {"false_alarm", result.false_alarm},
          {"model", parse_json_object(result.provenance, "the provenance")}};
}

std::string summary(const ScanResult& result) {
  // The verdicts come last, where a long listing leaves them on the screen.
  std::string text =
      "Each file's score, where higher is more suspicious; one alone proves little:\n";
  for (const ScannedBag& bag : result.bags) {
    for (const ExaminedFile& file : bag.files) text += file_line(file);
  }
  for (const ScannedBag& bag : result.bags) text += '\n' + verdict_lines(bag, result.false_alarm);
  const auto judged =
      static_cast<std::size_t>(std::count_if(result.bags.begin(), result.bags.end(),
                                             [](const auto& bag) { return !bag.methods.empty(); }));
  if (judged > 1) {
    text +=
        fmt::format("\nIf all {} judged bags were clean, {:.2g} false alarms would be expected.\n",
                    judged, result.false_alarm * static_cast<double>(judged));
  }
  return text;
}

std::string scan_csv(const ScanResult& result) {
  Table table{.columns = {"bag", "verdict", "p_value", "estimated_bytes", "path", "status", "score",
                          "score_unit", "reason", "trailer_offset", "trailer_bytes",
                          "trailer_type"}};
  for (const ScannedBag& bag : result.bags) {
    for (const ExaminedFile& file : bag.files) {
      const bool scored = was_examined(file);
      std::vector<Cell> row{bag.name,
                            verdict_name(bag.verdict),
                            bag.p_value ? Cell(*bag.p_value) : Cell(),
                            bag.estimated_bytes ? Cell(std::llround(*bag.estimated_bytes)) : Cell(),
                            file.path.string(),
                            status_name(file.status),
                            scored ? Cell(file.score) : Cell(),
                            scored ? Cell(score_unit(file)) : Cell(),
                            file.reason};
      if (file.trailer) {
        row.insert(row.end(), {file.trailer->offset, file.trailer->bytes, file.trailer->type});
      }
      row.resize(table.columns.size());
      table.rows.push_back(std::move(row));
    }
  }
  return csv_text(table);
}

}  // namespace stegpool
