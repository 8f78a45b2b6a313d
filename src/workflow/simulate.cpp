#include "stegpool/workflow/simulate.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "stegpool/core/inputs.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/core/text.h"
#include "stegpool/cost/methods.h"
#include "stegpool/embed/simulator.h"
#include "stegpool/image/jpeg.h"
#include "stegpool/spread/strategies.h"
#include "stegpool/workflow/single_output.h"

namespace stegpool {
namespace {

struct SimulationJob {
  SimulatedFile file;
  std::optional<double> share;  ///< set by a strategy
  std::string skipped_because;
};

// The payload may be a size, or a rate so high that wet coefficients matter.
bool might_not_fit(const Payload& payload) { return !payload.is_rate() || payload.amount > 1; }

void require_room_in_each(std::span<SimulationJob> jobs, const SimulateOptions& options,
                          Progress& progress) {
  const auto measure = [&](std::size_t i) {
    return attempt([&] {
      const CoefficientPlane cover = read_luminance(jobs[i].file.path);
      return std::pair(options.payload.bits(cover_size(cover)),
                       CostProfile(cost_method(options.method).costs(cover)).capacity());
    });
  };
  parallel_in_order(jobs.size(), measure, [&](std::size_t i, const auto& room) {
    progress.advance();
    if (!room.value) return;
    naming_file(jobs[i].file.path,
                [&] { require_capacity(room.value->first, room.value->second); });
  });
}

void spread_over_bag(std::span<SimulationJob> bag, const SimulateOptions& options,
                     Progress& progress) {
  const Strategy& rule = strategy(options.strategy);
  const auto measure = [&](std::size_t i) {
    return attempt([&] {
      const CoefficientPlane cover = read_luminance(bag[i].file.path);
      const CostProfile profile(cost_method(options.method).costs(cover));
      return MeasuredImage{digest(cover), rule.measure(cover, profile)};
    });
  };
  std::vector<MeasuredImage> images;
  std::vector<SimulationJob*> jobs;
  parallel_in_order(bag.size(), measure, [&](std::size_t i, Attempt<MeasuredImage> image) {
    progress.advance();
    bag[i].skipped_because = image.reason;
    if (!image.value) return;
    images.push_back(std::move(*image.value));
    jobs.push_back(&bag[i]);
  });
  if (images.empty()) return;
  const std::vector<double> shares = naming_file(bag[0].file.bag, [&] {
    return shares_by_content(rule, images, options.payload, {options.seed, options.beta});
  });
  for (std::size_t i = 0; i < jobs.size(); ++i) jobs[i]->share = shares[i];
}

Bytes simulated_jpeg(SimulationJob& job, const SimulateOptions& options) {
  SimulatedFile& file = job.file;
  Jpeg image = read_jpeg(file.path);
  CoefficientPlane& plane = image.luminance();
  file.size = cover_size(plane);
  file.bits = job.share.value_or(options.payload.bits(file.size));
  if (file.bits > 0) {
    const Costs costs = cost_method(options.method).costs(plane);
    file.changes = simulate_changes(costs, CostProfile(costs).carrying(file.bits).multiplier,
                                    options.seed.with(digest(plane)), plane.coefficients);
  }
  return file.changes > 0 ? encode_jpeg(image) : read_file(file.path);
}

std::vector<Path> simulation_outputs(std::span<const InputFile> inputs,
                                     const SimulateOptions& options) {
  if (!is_single_output(options.output, options.paths, ".jpg")) {
    return outputs_below(options.output, inputs, options.force);
  }
  require_safe_outputs(inputs, {&options.output, 1}, options.force);
  return {options.output};
}

std::vector<SimulationJob> plan_simulation(const SimulateOptions& options) {
  const std::vector<InputBag> bags = find_bags(options.paths, options.per_folder);
  std::vector<InputFile> inputs;
  std::vector<SimulationJob> jobs;
  for (const InputBag& bag : bags) {
    for (const InputFile& input : bag.files) {
      inputs.push_back(input);
      jobs.push_back({.file = {.path = input.path, .bag = bag.name}});
    }
  }
  const std::vector<Path> outputs = simulation_outputs(inputs, options);
  for (std::size_t i = 0; i < jobs.size(); ++i) jobs[i].file.output = outputs[i];

  Progress progress("Measuring covers", jobs.size());
  if (!options.strategy.empty()) {
    std::span<SimulationJob> rest = jobs;
    for (const InputBag& bag : bags) {
      spread_over_bag(rest.first(bag.files.size()), options, progress);
      rest = rest.subspan(bag.files.size());
    }
  } else if (might_not_fit(options.payload)) {
    require_room_in_each(jobs, options, progress);
  }
  return jobs;
}

double bits_for_each(double bits, std::uint64_t count) {
  return count == 0 ? 0 : bits / static_cast<double>(count);
}

}  // namespace

SimulateResult simulate(const SimulateOptions& options) {
  cost_method(options.method);
  if (!options.strategy.empty()) strategy(options.strategy);
  std::vector<SimulationJob> jobs = plan_simulation(options);

  Progress progress("Simulating", jobs.size());
  parallel_for(jobs.size(), [&](std::size_t i) {
    SimulationJob& job = jobs[i];
    if (job.skipped_because.empty()) {
      const Attempt<Bytes> stego = attempt([&] { return simulated_jpeg(job, options); });
      if (stego.value) write_file(job.file.output, *stego.value, options.force);
      job.skipped_because = stego.reason;
    }
    progress.advance();
  });

  SimulateResult result{.options = options};
  for (SimulationJob& job : jobs) {
    if (job.skipped_because.empty()) {
      result.files.push_back(std::move(job.file));
    } else {
      result.skipped.push_back({job.file.path, job.skipped_because});
    }
  }
  require_any_usable(result.files.size(), result.skipped);
  return result;
}

void to_json(Json& json, const SimulateResult& result) {
  const SimulateOptions& options = result.options;
  Json files = Json::array();
  for (const SimulatedFile& file : result.files) {
    files.push_back({{"path", file.path.string()},
                     {"output", file.output.string()},
                     {"bag", file.bag},
                     {"bits", file.bits},
                     {"bpc", bits_for_each(file.bits, file.size.elements)},
                     {"bpnzac", bits_for_each(file.bits, file.size.nonzero_ac)},
                     {"changes", file.changes}});
  }
  json = {{"method", options.method},
          {"payload", options.payload.text()},
          {"strategy", options.strategy.empty() ? Json() : Json(options.strategy)},
          {"seed", options.seed.value},
          {"note", "A simulation hides nothing: there is no message to reveal."},
          {"files", std::move(files)},
          {"skipped", result.skipped}};
}

std::string summary(const SimulateResult& result) {
  const SimulateOptions& options = result.options;
  std::string text;
  double bits = 0;
  std::size_t changes = 0;
  for (const SimulatedFile& file : result.files) {
    bits += file.bits;
    changes += file.changes;
    if (options.strategy.empty()) continue;
    text += fmt::format("{:>10}  {:.4f} bpc  {:>14}  {}\n", readable_size(file.bits / 8),
                        bits_for_each(file.bits, file.size.elements),
                        counted(file.changes, "change"), printable(file.path.string()));
  }
  const std::string where =
      options.strategy.empty() ? "in each image" : "spread by " + options.strategy;
  return text + skipped_lines(result.skipped) +
         fmt::format(
             "Simulated {} at {} {}: {} and {} in {}, written to {}.\n"
             "A simulation hides nothing: there is no message to reveal.\n",
             options.method, options.payload.text(), where, readable_size(bits / 8),
             counted(changes, "change"), counted(result.files.size(), "image"),
             printable(options.output.string()));
}

}  // namespace stegpool
