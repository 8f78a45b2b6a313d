#include "stegpool/workflow/scan.h"

#include <algorithm>
#include <array>
#include <map>

#include "stegpool/core/error.h"
#include "stegpool/core/inputs.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"

namespace stegpool {
namespace {

using Verdict = ScannedBag::Verdict;

// The examined images, each picture once and in order of content: a copy is no further evidence.
std::vector<const ExaminedFile*> distinct_images(std::vector<ExaminedFile>& files) {
  std::map<Digest, const ExaminedFile*> by_content;
  for (ExaminedFile& file : files) {
    if (file.status != ExaminedFile::Status::kExamined) continue;
    const auto [first, is_new] = by_content.emplace(file.content, &file);
    if (!is_new) file.reason = "the same picture as " + first->second->path.string();
  }
  std::vector<const ExaminedFile*> images;
  images.reserve(by_content.size());
  for (const auto& [content, file] : by_content) images.push_back(file);
  return images;
}

void test_statistics(ScannedBag& bag, const Model& model) {
  std::vector<float> jpegs;
  std::vector<SamplePairsEstimate> pixel_images;
  double bits = 0;
  for (const ExaminedFile* image : distinct_images(bag.files)) {
    bits += image->bits;
    if (image->sample_pairs) {
      pixel_images.push_back(*image->sample_pairs);
    } else {
      jpegs.push_back(static_cast<float>(image->score));
    }
  }
  double least = 1;
  if (!jpegs.empty()) {
    least = model.p_value(jpegs);
    bag.methods.push_back(model.method);
  }
  if (!pixel_images.empty()) {
    least = std::min(least, sample_pairs_p_value(pixel_images));
    bag.methods.emplace_back("lsb");
  }
  if (bag.methods.empty()) return;
  // Bonferroni's correction: each test is a chance of a false alarm.
  bag.p_value = std::min(1.0, least * static_cast<double>(bag.methods.size()));
  bag.estimated_bytes = std::max(bits, 0.0) / 8;
}

std::string chance_in_words(double p) {
  if (p < 1e-6) return "less than once in a million";
  return p < 0.1 ? fmt::format("about once in {:.0f}", 1 / p)
                 : fmt::format("{:.0f} times in 100", 100 * p);
}

void judge(ScannedBag& bag, const Model& model, double false_alarm) {
  test_statistics(bag, model);
  if (bag.p_value) {
    bag.verdict = *bag.p_value <= false_alarm ? Verdict::kDetected : Verdict::kNotDetected;
    bag.reason = fmt::format("Clean bags of this size look this suspicious {}.",
                             chance_in_words(*bag.p_value));
  } else {
    bag.reason = "None of the files could be judged, which does not mean that they are clean.";
  }
  for (const ExaminedFile& file : bag.files) {
    if (!file.trailer || !file.trailer->is_appended_file) continue;
    // An appended file is no matter of chance.
    if (bag.verdict != Verdict::kDetected) bag.estimated_bytes = 0;
    bag.estimated_bytes =
        bag.estimated_bytes.value_or(0) + static_cast<double>(file.trailer->bytes);
    bag.verdict = Verdict::kDetected;
    bag.p_value = 0;
    bag.reason =
        fmt::format("A {} file is appended to {}.", file.trailer->type, file.path.string());
  }
}

}  // namespace

std::string_view verdict_name(ScannedBag::Verdict verdict) {
  constexpr std::array kNames{"detected", "not-detected", "cannot-judge"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

ScanResult scan(const ScanOptions& options) {
  return options.model.empty() ? scan(options, builtin_model())
                               : scan(options, Model::read(options.model));
}

ScanResult scan(const ScanOptions& options, const Model& model) {
  if (!(options.false_alarm > 0 && options.false_alarm < 1)) {
    throw UsageError("the false-alarm rate is {}, but must lie between 0 and 1; 1% is 0.01",
                     options.false_alarm);
  }
  ScanResult result{.false_alarm = options.false_alarm, .provenance = model.provenance};
  std::vector<InputFile> inputs;
  std::vector<ExaminedFile*> rows;
  const std::vector<InputBag> bags = find_bags(options.paths, options.per_folder);
  result.bags.reserve(bags.size());
  for (const InputBag& bag : bags) {
    result.bags.push_back({.name = bag.name, .files = std::vector<ExaminedFile>(bag.files.size())});
    for (ExaminedFile& row : result.bags.back().files) rows.push_back(&row);
    inputs.insert(inputs.end(), bag.files.begin(), bag.files.end());
  }
  std::optional<OutputFile> csv;
  if (!options.csv.empty()) {
    inputs.push_back({options.model});
    require_safe_outputs(inputs, std::array{options.csv}, options.force);
    csv.emplace(options.csv, options.force);
  }

  Progress progress("Scanning", rows.size());
  parallel_for(rows.size(), [&](std::size_t i) {
    *rows[i] = examine(inputs[i].path, model);
    progress.advance();
  });
  parallel_for(bags.size(),
               [&](std::size_t i) { judge(result.bags[i], model, options.false_alarm); });

  if (csv) {
    csv->write(scan_csv(result));
    csv->commit();
  }
  return result;
}

}  // namespace stegpool
