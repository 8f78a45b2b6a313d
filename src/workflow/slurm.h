#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stegpool/core/json.h"
#include "stegpool/workflow/experiment.h"
#include "stegpool/workflow/features.h"

namespace stegpool {

struct SlurmOptions {
  std::size_t shards = 0;
  /// Each is what would follow #SBATCH on a line of a job script.
  std::vector<std::string> sbatch;
  /// The command-line program, at a path that the nodes see.
  Path program;
  /// For each job; 0 for as many as Slurm grants it.
  std::size_t threads = 0;
};

struct SlurmJob {
  std::string step;
  std::string id;
};

struct SlurmResult {
  Path script;  ///< the jobs' logs lie beside it
  std::size_t shards = 0;
  std::vector<SlurmJob> jobs;
};

/// Both check the options, submit job arrays and a dependent merge, and return without waiting.
SlurmResult submit_to_slurm(const ExperimentOptions& options, const SlurmOptions& slurm);
SlurmResult submit_to_slurm(const FeaturesOptions& options, const SlurmOptions& slurm);

void to_json(Json& json, const SlurmResult& result);
std::string summary(const SlurmResult& result);

/// The part of every job script that does not depend on the job.
ByteView slurm_script_body();

}  // namespace stegpool
