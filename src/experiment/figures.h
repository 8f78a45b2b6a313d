#pragma once

#include <string>
#include <vector>

#include "stegpool/experiment/study.h"
#include "stegpool/report/chart.h"

namespace stegpool {

struct Figure {
  std::string name;  ///< what kind of figure it is, for its file's name
  Chart chart;
  std::string caption;
};

/// The paper's figures 5, 6 and 7, ROC curves and histograms, as far as the study's poolers allow.
std::vector<Figure> pooling_figures(const StudyResults& results, std::size_t payload,
                                    std::size_t detector);

/// The detector's estimate against the true payload.
Figure estimate_figure(const ScoreTable& table, std::size_t detector);

/// How each strategy spreads a payload over one bag of the table's first covers.
Figure spreading_figure(const ScoreTable& table, const StudyOptions& options,
                        const Payload& payload);

}  // namespace stegpool
