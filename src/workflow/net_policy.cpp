#include "stegpool/workflow/net_policy.h"

#include <nlohmann/json.hpp>
#include <numeric>

#include "stegpool/core/payload.h"
#include "stegpool/core/progress.h"
#include "stegpool/core/text.h"
#include "stegpool/report/page.h"
#include "stegpool/workflow/policy/contest.h"

namespace stegpool {
namespace {

constexpr std::string_view kContestFormat = "stegpool-policy-checkpoint";

std::string contest_record(const GreyCovers& covers, const ContestSettings& settings) {
  return json_text({{"payload_bpp", settings.rate},
                    {"steps", settings.steps},
                    {"seed", settings.seed.value},
                    {"covers", covers.ids.size()},
                    {"covers_digest", digest_of(std::as_bytes(std::span(covers.ids))).hex()}});
}

void resume_contest(Contest& contest, const Path& checkpoint, const std::string& record) {
  const Bytes bytes = read_file(checkpoint);
  naming_file(checkpoint, [&] {
    const TensorFile file = TensorFile::parse(bytes);
    file.require_format(kContestFormat, 1);
    if (file.text("training") != record) {
      throw Error("the checkpoint is of a run with other covers or options, {}; name another file",
                  file.text("training"));
    }
    contest.restore(file);
  });
}

void save_contest(const Contest& contest, const Path& checkpoint, const std::string& record) {
  TensorFile file;
  file.set_format(kContestFormat, 1);
  file.set_text("training", record);
  contest.save(file);
  write_file(checkpoint, file.serialise(), true);
}

std::vector<double> span_means(std::span<const float> values) {
  std::vector<double> means(std::min<std::size_t>(50, values.size()));
  for (std::size_t i = 0; i < means.size(); ++i) {
    const std::size_t begin = i * values.size() / means.size();
    const std::span part = values.subspan(begin, (i + 1) * values.size() / means.size() - begin);
    means[i] = std::accumulate(part.begin(), part.end(), 0.0) / static_cast<double>(part.size());
  }
  return means;
}

std::string contest_page(const PolicyTrainResult& result, const std::string& record) {
  Series line{.mark = Mark::kLine, .y = result.detector_errors};
  for (std::size_t i = 1; i <= line.y.size(); ++i) {
    line.x.push_back(static_cast<double>(i * result.steps) / static_cast<double>(line.y.size()));
  }
  return Page("A policy network against its detector")
      .figure({.x = {.label = "step"}, .y = {.label = "the detector's error"}, .series = {line}},
              "The detector learns alone at first. Then its error rises as the policy learns.")
      .heading("Training")
      .preformatted(record)
      .html();
}

}  // namespace

double policy_rate(const std::string& payload) {
  const Payload parsed = Payload::parse(payload);
  if (parsed.unit != Payload::Unit::kBpp || parsed.amount < 0.01 || parsed.amount > 1) {
    throw UsageError("--payload must be 0.01bpp to 1bpp, not {}", payload);
  }
  return parsed.amount;
}

PolicyTrainResult train_policy(const PolicyTrainOptions& options) {
  const ContestSettings settings{policy_rate(options.payload), options.steps, Seed{options.seed}};
  if (options.steps < 1) throw UsageError("--steps must be at least 1");
  if (options.covers.empty()) throw UsageError("name the covers: net train policy PATH... -o FILE");
  std::vector<Path> outputs{options.output};
  if (!options.report.empty()) outputs.push_back(options.report);
  for (const Path& output : outputs) require_writable(output, options.force);
  const bool keeps_state = !options.checkpoint.empty();
  if (keeps_state) outputs.push_back(options.checkpoint);
  require_safe_outputs(find_files(options.covers), outputs, true);

  const GreyCovers covers = load_grey_covers(options.covers);
  const std::string record = contest_record(covers, settings);
  Contest contest(covers.images, settings);
  if (keeps_state && exists(options.checkpoint))
    resume_contest(contest, options.checkpoint, record);
  const std::size_t resumed_at = std::min(contest.errors().size(), options.steps);
  const std::size_t steps_between_saves = std::min<std::size_t>(divide_up(options.steps, 10), 200);
  Progress progress("training the policy", options.steps - resumed_at);
  for (std::size_t done = resumed_at + 1; done <= options.steps; ++done, progress.advance()) {
    contest.step();
    if (keeps_state && done % steps_between_saves == 0) {
      save_contest(contest, options.checkpoint, record);
    }
  }

  write_file(options.output, Policy{contest.policy().network, record, covers.ids}.serialise(),
             options.force);
  PolicyTrainResult result{
      options.output, covers.ids.size(), options.steps, resumed_at, span_means(contest.errors()),
      covers.skipped};
  if (!options.report.empty()) {
    write_file(options.report, contest_page(result, record), options.force);
  }
  return result;
}

void to_json(Json& json, const PolicyTrainResult& result) {
  json = {{"output", result.output.string()},
          {"covers", result.covers},
          {"steps", result.steps},
          {"resumed_at", result.resumed_at},
          {"detector_errors", result.detector_errors},
          {"skipped", result.skipped}};
}

std::string summary(const PolicyTrainResult& result) {
  return skipped_lines(result.skipped) +
         fmt::format(
             "Wrote {} after {} on {}. At the end its opponent got {:.1f}% of the training crops "
             "wrong; `stegpool net evaluate` measures the policy on other covers.\n",
             printable(result.output.string()), counted(result.steps, "step"),
             counted(result.covers, "cover"), 100 * result.detector_errors.back());
}

}  // namespace stegpool
