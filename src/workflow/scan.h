#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stegpool/core/json.h"
#include "stegpool/workflow/examine.h"

namespace stegpool {

struct ScanOptions {
  std::vector<Path> paths;
  Path model;  ///< empty for the built-in one
  double false_alarm = 0.01;
  bool per_folder = false;
  Path csv;  ///< empty for none
  bool force = false;
};

struct ScannedBag {
  enum class Verdict { kDetected, kNotDetected, kCannotJudge };

  std::string name;
  Verdict verdict = Verdict::kCannotJudge;
  std::string reason;  ///< the grounds for the verdict, as a sentence
  std::optional<double> p_value;
  std::optional<double> estimated_bytes;
  std::vector<std::string> methods;  ///< the kinds of embedding that were tested for
  std::vector<ExaminedFile> files;
};

struct ScanResult {
  std::vector<ScannedBag> bags;
  double false_alarm = 0;
  std::string provenance;  ///< the model's
};

std::string_view verdict_name(ScannedBag::Verdict verdict);

/// Judges each bag. Every file gets a row, and none can stop the run.
ScanResult scan(const ScanOptions& options);

/// The same with a model that is already loaded; `options.model` is not read.
ScanResult scan(const ScanOptions& options, const Model& model);

void to_json(Json& json, const ScanResult& result);
std::string summary(const ScanResult& result);
/// A row for every file, with its bag's verdict.
std::string scan_csv(const ScanResult& result);

}  // namespace stegpool
