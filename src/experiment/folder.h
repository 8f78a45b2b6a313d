#pragma once

#include "stegpool/experiment/documents.h"

namespace stegpool {

/// An experiment's output folder. Its experiment.json says which study wrote which files, so that
/// the same study may run there again, or resume, while another needs `force`.
class ExperimentFolder {
 public:
  /// `inputs` identifies the covers or scores. Throws at once if the folder holds other results.
  ExperimentFolder(Path path, const ExperimentConfig& config, const Digest& inputs, bool force);

  /// Without `force`, changes no file that exists. With it, also removes the old study's figures.
  void write(const StudyRecord& record) const;

 private:
  Path path_;
  std::string study_;
  bool force_;
  std::vector<Path> old_figures_;
};

}  // namespace stegpool
