#pragma once

#include <string>
#include <vector>

#include "stegpool/experiment/study.h"
#include "stegpool/report/table.h"

namespace stegpool {

/// A finished study, with what its readers need to know about it.
struct StudyRecord {
  const ExperimentConfig& config;
  const ScoreTable& table;
  const StudyResults& results;
  std::vector<std::string> detectors;  ///< a name for each of the table's
  std::vector<std::string> notes;      ///< sentences on where the scores came from
};

struct Document {
  Path name;  ///< below the output folder
  std::string text;
};

/// results.csv, averages.csv, runs.csv, figures/*.svg and report.html.
std::vector<Document> documents_of(const StudyRecord& record);

}  // namespace stegpool
