#pragma once

#include "command.h"
#include "stegpool/core/error.h"
#include "stegpool/workflow/slurm.h"

namespace stegpool::cli {

/// --slurm and --sbatch, for a command that can be divided.
class SlurmFlags {
 public:
  void add_to(Command& command) {
    command.option("--slurm", shards_, "Submit the work to Slurm in this many shards, and return")
        .option("--sbatch", sbatch_, "Options for every job, as in --sbatch='-p cpu -c 8 -t 60'");
  }

  /// Submits the job if the flags say so, and otherwise calls `run_here`.
  template <class Options, class Run>
  Outcome submit_or(const Options& options, const CommonFlags& flags, Run run_here) const {
    if (!shards_ && !sbatch_.empty()) throw UsageError("--sbatch needs --slurm N");
    if (!shards_) return outcome_of(run_here(options));
    const Path program = std::filesystem::read_symlink("/proc/self/exe");
    return outcome_of(submit_to_slurm(options, {*shards_, sbatch_, program, flags.threads}));
  }

 private:
  std::optional<std::size_t> shards_;
  std::vector<std::string> sbatch_;
};

}  // namespace stegpool::cli
