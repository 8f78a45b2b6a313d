#include "stegpool/experiment/folder.h"

#include <nlohmann/json.hpp>

#include "stegpool/core/json.h"
#include "stegpool/core/version.h"

namespace stegpool {
namespace {

constexpr std::string_view kFolderFormat = "stegpool experiment";
constexpr int kFolderVersion = 1;
constexpr const char* kManifestName = "experiment.json";

/// Empty if there is none that this release can read.
Json manifest_in(const Path& folder) {
  try {
    Json manifest = parse_json_object(text_of(read_file(folder / kManifestName)), kManifestName);
    if (manifest["format"] == kFolderFormat && manifest["format_version"] == kFolderVersion) {
      return manifest;
    }
    return Json::object();
  } catch (const Error&) {
    return Json::object();
  }
}

}  // namespace

ExperimentFolder::ExperimentFolder(Path path, const ExperimentConfig& config, const Digest& inputs,
                                   bool force)
    : path_(std::move(path)),
      study_(digest_of(fmt::format("{} {}", version(), config.text), inputs).hex()),
      force_(force) {
  Json manifest = manifest_in(path_);
  if (!force && manifest.contains("study") && manifest["study"] != study_) {
    throw Error(
        "{} holds the results of another configuration, release or set of covers; choose another "
        "folder, or "
        "replace them with --force, which keeps the cache",
        path_.string());
  }
  for (const char* name :
       {kManifestName, "results.csv", "averages.csv", "runs.csv", "report.html"}) {
    require_writable(path_ / name, force || manifest.contains("study"));
  }
  const OutputFile probe(path_ / kManifestName, true);  // fails now, not after the work
  if (!force) return;
  for (const Json& name : manifest["files"]) {
    const Path file = name.is_string() ? name.get<std::string>() : "";
    if (file.parent_path() == "figures" && file.extension() == ".svg") old_figures_.push_back(file);
  }
}

void ExperimentFolder::write(const StudyRecord& record) const {
  const std::vector<Document> documents = documents_of(record);
  Json manifest{{"format", kFolderFormat},
                {"format_version", kFolderVersion},
                {"stegpool", version()},
                {"study", study_},
                {"seed", record.config.study.seed.value},
                {"notes", record.notes},
                {"configuration", record.config.text}};
  for (const Document& document : documents) {
    const Path file = path_ / document.name;
    require_writable(
        file, force_ || (is_regular_file(file) && text_of(read_file(file)) == document.text));
    manifest["files"].push_back(document.name.string());
  }
  for (const Path& figure : old_figures_) std::filesystem::remove(path_ / figure);
  // First, so that a run that is killed here may write the rest when it resumes.
  write_file(path_ / kManifestName, json_text(manifest, 2) + "\n", true);
  for (const Document& document : documents) write_file(path_ / document.name, document.text, true);
}

}  // namespace stegpool
