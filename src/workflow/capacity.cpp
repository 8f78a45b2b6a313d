#include "stegpool/workflow/capacity.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "stegpool/core/names.h"
#include "stegpool/core/text.h"
#include "stegpool/embed/learned/network_coder.h"
#include "stegpool/workflow/policy/policy.h"

namespace stegpool {
namespace {

bool any_of_kind(std::span<const InputFile> files, ImageKind kind) {
  return std::ranges::any_of(files, [&](const InputFile& file) {
    return attempt([&] { return kind_of_file(file.path); }).value == kind;
  });
}

HidingMethod policy_method(const CoverOptions& options) {
  const auto policy = std::make_shared<Policy>(read_policy(options.policy));
  HidingMethod method =
      pixel_method("policy", [policy](const Pixels& image) { return policy->costs(image); });
  if (options.network.empty()) return method;
  const auto coder = std::make_shared<NetworkCoder>(read_network_coder(options.network));
  write_through(*coder, {}, {});  // refuses networks for another task before any work is done
  method.write = [coder](std::span<const std::int16_t> coded, std::span<std::int16_t> values) {
    write_through(*coder, coded, {reinterpret_cast<std::uint16_t*>(values.data()), values.size()});
  };
  return method;
}

HidingMethod network_method(const CoverOptions& options) {
  const auto coder = std::make_shared<NetworkCoder>(read_network_coder(options.network));
  HidingMethod method = matrix_method(coder->k() == 1 ? "lsb" : "matrix", coder->k(), coder->k());
  if (!options.method.empty() && options.method != method.name) {
    throw UsageError("{} does {}, not {}; leave --method out", options.network.string(),
                     method.name, options.method);
  }
  method.coder = coder;
  return method;
}

std::string usual_method(const CoverOptions& options, std::span<const InputFile> files) {
  if (!options.policy.empty()) return "policy";
  if (!options.network.empty()) return "matrix";
  return !any_of_kind(files, ImageKind::kJpeg) && any_of_kind(files, ImageKind::kPixels)
             ? "policy"
             : "juniward";
}

HidingMethod chosen_method(const CoverOptions& options, std::span<const InputFile> files) {
  const std::string name = options.method.empty() ? usual_method(options, files) : options.method;
  const std::vector<NamedMethod> methods = hiding_methods();
  find_named(methods, "method", name);
  if (name == "policy") return policy_method(options);
  if (!options.policy.empty()) throw UsageError("--policy goes with --method policy");
  if (!options.network.empty()) return network_method(options);
  if (name == "lsb") return matrix_method(name, 1, 1);
  if (name == "matrix") return matrix_method(name, 2, kMaxMatrixK);
  return jpeg_method(cost_method(name));
}

}  // namespace

std::vector<NamedMethod> hiding_methods() {
  std::vector<NamedMethod> methods;
  for (const CostMethod& method : cost_methods()) methods.push_back({method.name});
  methods.insert(methods.end(), {{"policy"}, {"matrix"}, {"lsb"}});
  return methods;
}

CoverSettings cover_settings(const CoverOptions& options, std::span<const InputFile> files) {
  CoverSettings settings{chosen_method(options, files)};
  const bool pixels = settings.method.kind == ImageKind::kPixels;
  const std::string usual_strategy = pixels ? "ims" : "dels";
  settings.rule = &strategy(options.strategy.empty() ? usual_strategy : options.strategy);
  settings.max_rate = options.max_rate.value_or(Payload::parse(pixels ? "0.1bpp" : "0.1bpnzac"));
  if (!settings.max_rate.is_rate()) {
    throw UsageError("--max-rate is a rate, such as 0.1bpnzac or 0.1bpp, not a size");
  }
  if (pixels && settings.max_rate.unit == Payload::Unit::kBpnzac) {
    throw UsageError("pixel images have no AC coefficients; give --max-rate in bpp");
  }
  if (pixels && settings.rule->needs_deflection) {
    throw UsageError("{} models JPEG coefficients; use --strategy ims for pixel images",
                     settings.rule->name);
  }
  return settings;
}

std::vector<SkippedFile> skipped_in(const CoverSurvey& survey) {
  std::vector<SkippedFile> skipped;
  for (const SurveyedFile& file : survey.files) {
    if (!file.cover) skipped.push_back({file.input.path, file.reason});
  }
  return skipped;
}

CapacityResult capacity(const CoverOptions& options) {
  const std::vector<InputFile> files = find_files(options.paths);
  const CoverSettings settings = cover_settings(options, files);
  const CoverSurvey survey = survey_covers(files, settings.method, settings.max_rate, nullptr);
  return {message_capacity(survey.covers), survey.covers.size(), settings.method.name,
          settings.max_rate, skipped_in(survey)};
}

void to_json(Json& json, const CapacityResult& result) {
  json = {{"bytes", result.bytes},
          {"covers", result.covers},
          {"method", result.method},
          {"max_rate", result.max_rate.text()},
          {"skipped", result.skipped}};
}

std::string summary(const CapacityResult& result) {
  const std::string skipped = skipped_lines(result.skipped);
  if (result.covers == 0) return skipped + "Nothing fits: no file here is a usable cover.\n";
  return skipped + fmt::format("A file of up to {} fits in {}, with {} at {}.\n",
                               counted(result.bytes, "byte"), counted(result.covers, "cover"),
                               result.method, result.max_rate.text());
}

}  // namespace stegpool
