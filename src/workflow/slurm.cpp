#include "stegpool/workflow/slurm.h"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <sstream>

#include "stegpool/core/inputs.h"
#include "stegpool/core/text.h"
#include "stegpool/features/feature_sets.h"

namespace stegpool {
namespace {

struct SlurmStep {
  std::string_view name;
  std::string arguments;  ///< quoted for the shell
  bool divided;
};

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

// A name that starts with a dash would be read as an option.
std::string shell_path(const Path& path) {
  return shell_word(path.string().starts_with('-') ? "./" + path.string() : path.string());
}

std::string shell_paths(std::span<const Path> paths) {
  std::string words;
  for (const Path& path : paths) words += " " + shell_path(path);
  return words;
}

void check_slurm_options(const SlurmOptions& slurm, bool also_sharded) {
  if (slurm.shards == 0 || slurm.shards > kMostShards) {
    throw UsageError("--slurm takes the number of shards, from 1 to {}", kMostShards);
  }
  if (also_sharded) throw UsageError("--slurm runs every shard, stage and merge; give it alone");
  for (const std::string& option : slurm.sbatch) {
    if (!option.starts_with('-') || printable(option) != option) {
      throw UsageError("'{}' is no option of sbatch; write one as --sbatch='--time=2:00:00'",
                       option);
    }
  }
}

std::string job_script(const Path& folder, std::span<const SlurmStep> steps,
                       const SlurmOptions& slurm) {
  std::string script = "#!/usr/bin/env bash\n#SBATCH --requeue\n";
  for (const std::string& option : slurm.sbatch) script += "#SBATCH " + option + "\n";
  script += fmt::format("\nfolder={}\nstart={}\n", shell_path(folder),
                        shell_path(std::filesystem::current_path()));
  const std::string threads =
      slurm.threads > 0 ? std::to_string(slurm.threads) : "\"${SLURM_CPUS_ON_NODE:-0}\"";
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const SlurmStep& step = steps[i];
    script += fmt::format("steps[{0}]={1} parts[{0}]={2} divided[{0}]={3:d}\n", i, step.name,
                          step.divided ? slurm.shards : 1, step.divided);
    script += fmt::format("run_{}() {{ {} {} --threads {}{}; }}\n", i, shell_path(slurm.program),
                          step.arguments, threads,
                          step.divided ? fmt::format(" --shard \"$1/{}\"", slurm.shards) : "");
  }
  return script + "\n" + std::string(text_of(slurm_script_body()));
}

std::string output_of_script(const Path& script) {
  // NOLINTNEXTLINE(cert-env33-c): the only word that varies is quoted
  std::FILE* pipe = popen(fmt::format("bash {} 2>&1", shell_path(script)).c_str(), "r");
  if (pipe == nullptr) throw FileError(script, "run", {errno, std::generic_category()});
  std::string output;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output += static_cast<char>(letter);
  if (pclose(pipe) != 0) {
    throw Error(
        "no job is queued, because sbatch failed:\n{}check --sbatch; without Slurm, use --shard",
        output);
  }
  return output;
}

SlurmResult submit_steps(const Path& folder, std::span<const SlurmStep> steps,
                         const SlurmOptions& slurm) {
  const Path home = std::filesystem::absolute(folder);
  SlurmResult result{.script = home / "job.sh", .shards = slurm.shards};
  write_file(result.script, job_script(home, steps, slurm), true);
  std::filesystem::remove_all(home / "done");
  std::filesystem::create_directory(home / "done");
  std::istringstream lines(output_of_script(result.script));
  for (std::string word; lines >> word;) {
    SlurmJob job;
    if (word == "submitted" && lines >> job.step >> job.id) result.jobs.push_back(job);
  }
  return result;
}

}  // namespace

SlurmResult submit_to_slurm(const ExperimentOptions& options, const SlurmOptions& slurm) {
  check_slurm_options(slurm, options.shard || !options.stage.empty());
  const ExperimentConfig config = read_config(options.config);
  find_files(options.covers);
  // The jobs may wait for days, during which the user edits the file for the next study.
  const Path folder = options.output / "slurm";
  write_file(folder / "study.toml", config.text, true);
  std::string common =
      fmt::format("experiment {} --covers{} -o {}", shell_path(folder / "study.toml"),
                  shell_paths(options.covers), shell_path(options.output));
  if (!options.cache.empty()) common += " --cache " + shell_path(options.cache);
  if (options.force) common += " --force";
  std::vector<SlurmStep> steps;
  for (const ExperimentStage& stage : experiment_stages()) {
    steps.push_back(
        {stage.name, fmt::format("{} --stage {}", common, stage.name), stage.divisible});
  }
  return submit_steps(folder, steps, slurm);
}

SlurmResult submit_to_slurm(const FeaturesOptions& options, const SlurmOptions& slurm) {
  check_slurm_options(slurm, options.shard || options.merge);
  feature_inputs(options);
  const std::string common = fmt::format("features{} -o {} --set {}{}", shell_paths(options.paths),
                                         shell_path(options.output), feature_set(options.set).name,
                                         options.force ? " --force" : "");
  const std::array<SlurmStep, 2> steps = {
      {{"features", common, true},
       {"merge", fmt::format("{} --merge {}", common, slurm.shards), false}}};
  return submit_steps(Path(options.output).replace_extension(".slurm"), steps, slurm);
}

void to_json(Json& json, const SlurmResult& result) {
  json = {{"script", result.script.string()}, {"shards", result.shards}, {"jobs", Json::array()}};
  for (const SlurmJob& job : result.jobs)
    json["jobs"].push_back({{"step", job.step}, {"id", job.id}});
}

std::string summary(const SlurmResult& result) {
  std::string text = fmt::format("Submitted to Slurm, with {}:\n", counted(result.shards, "shard"));
  for (const SlurmJob& job : result.jobs) text += fmt::format("  job {}: {}\n", job.id, job.step);
  return text + fmt::format("`squeue --me` shows them. Their logs go to {}.\n",
                            printable(result.script.parent_path().string()));
}

}  // namespace stegpool
