#include "stegpool/workflow/hide.h"

#include <nlohmann/json.hpp>

#include "stegpool/core/text.h"
#include "stegpool/message/header.h"
#include "stegpool/message/receiver.h"
#include "stegpool/message/sender.h"
#include "stegpool/workflow/single_output.h"

namespace stegpool {
namespace {

Bytes read_secret(const Path& file) {
  std::error_code absent;
  if (std::filesystem::is_directory(file, absent)) {
    throw UsageError("{}: is a folder; the file to hide comes first, and may be an archive",
                     file.string());
  }
  return naming_file(file, [&] { return read_file(file); });
}

/// The file to hide may be a photo in the covers' folder, and must not be copied out with them.
std::vector<InputFile> covers_without_secrets(const HideOptions& options) {
  std::vector<InputFile> files = find_files(options.covers.paths);
  std::erase_if(files, [&](const InputFile& file) {
    std::error_code absent;
    return std::filesystem::equivalent(file.path, options.file, absent) ||
           std::filesystem::equivalent(file.path, options.passphrase.file, absent);
  });
  if (files.empty()) throw Error("there is no cover beside the file to hide; name some images");
  return files;
}

std::vector<Path> stego_names(const HideOptions& options, std::span<const InputFile> covers,
                              ImageKind kind) {
  const Path& output = options.output;
  const std::vector<Path>& named = options.covers.paths;
  std::error_code absent;
  const bool is_folder = std::filesystem::is_directory(output, absent);
  if (kind == ImageKind::kPixels && !is_folder && has_lossy_name(output)) {
    throw UsageError("{}: a lossy format would destroy a message in pixels; name a folder",
                     output.string());
  }
  const bool names_a_file = is_single_output(output, named, named[0].extension());
  std::vector<Path> names;
  for (const InputFile& cover : covers)
    names.push_back(names_a_file ? output : output / cover.relative);
  std::vector<InputFile> inputs(covers.begin(), covers.end());
  inputs.insert(inputs.end(), {{options.file},
                               {options.passphrase.file},
                               {options.covers.network},
                               {options.covers.policy}});
  require_safe_outputs(inputs, names, options.force);
  return names;
}

void require_room(std::size_t length, const CoverSurvey& survey, const Payload& max_rate) {
  require_any_usable(survey.covers.size(), skipped_in(survey));
  const std::size_t room = message_capacity(survey.covers);
  if (length <= room) return;
  double allowed = 0;
  for (const CoverRoom& cover : survey.covers) allowed += cover.allowance / 8 - kFramingBytes;
  const bool rate_limits = allowed < static_cast<double>(room + 1);
  const std::size_t more = divide_up((length - room) * survey.covers.size(), room);
  throw Error("the file has {}, but at {} the covers hold {}: {} too many\nadd {}{}",
              counted(length, "byte"), max_rate.text(), counted(room, "byte"),
              counted(length - room, "byte"), counted(more, "more such cover"),
              rate_limits ? ", or raise --max-rate, which makes detection easier" : "");
}

double rate_of(double bits, const CoverSize& size, const Payload& unit) {
  return bits / Payload{1, unit.unit}.bits(size);
}

std::string rate_text(double rate, const Payload& unit) {
  return fmt::format("{:.4f} {}", rate, Payload{1, unit.unit}.text().substr(1));
}

std::string secrecy_note(const HideResult& result) {
  const char* risk = result.method == "lsb" || result.method == "matrix"
                         ? "changes to the lowest bits are easy to detect"
                         : "hidden is not undetectable, least of all to someone who has the covers";
  return fmt::format(
      "The file is encrypted, but {}; `stegpool scan` shows what one detector sees. "
      "Recompressing or resizing the images, as messengers do, destroys the message.",
      risk);
}

}  // namespace

HideResult hide(const HideOptions& options) {
  const Bytes message = options.message ? *options.message : read_secret(options.file);
  const std::vector<InputFile> covers = covers_without_secrets(options);
  const CoverSettings settings = cover_settings(options.covers, covers);
  const std::vector<Path> outputs = stego_names(options, covers, settings.method.kind);
  const Key key(options.passphrase.read());
  const CoverSurvey survey =
      survey_covers(covers, settings.method, settings.max_rate, settings.rule);
  require_room(message.size(), survey, settings.max_rate);
  const SentMessage sent = send_message(message, key, survey, outputs, settings.method,
                                        *settings.rule, {options.covers.beta, options.force});

  const auto rate = [&](std::size_t bytes, std::size_t frames, const CoverSize& size) {
    return rate_of(8 * static_cast<double>(bytes + frames * kFramingBytes), size,
                   settings.max_rate);
  };
  CoverSize bag;
  for (const CoverRoom& cover : survey.covers) bag += cover.curves.size;
  HideResult result{.message = message_name(sent.id),
                    .bytes = message.size(),
                    .capacity = message_capacity(survey.covers),
                    .parts = sent.parts,
                    .method = settings.method.name,
                    .strategy = std::string(settings.rule->name),
                    .max_rate = settings.max_rate,
                    .rate = rate(message.size(), sent.parts, bag),
                    .output = options.output,
                    .skipped = skipped_in(survey)};
  for (std::size_t i = 0; i < covers.size(); ++i) {
    const std::optional<std::size_t>& cover = survey.files[i].cover;
    if (!cover) continue;
    const SentFile& file = sent.files[i];
    result.files.push_back({covers[i].path, outputs[i], {}, file.bytes, file.changes});
    if (!file.part) continue;
    result.files.back().part = *file.part + 1;
    result.files.back().rate = rate(file.bytes, 1, survey.covers[*cover].curves.size);
  }
  return result;
}

void to_json(Json& json, const HideResult& result) {
  Json files = Json::array();
  for (const HiddenFile& file : result.files) {
    files.push_back({{"path", file.path.string()},
                     {"output", file.output.string()},
                     {"part", file.part ? Json(*file.part) : Json()},
                     {"bytes", file.bytes},
                     {"rate", file.rate},
                     {"changes", file.changes}});
  }
  json = {{"message", result.message},
          {"bytes", result.bytes},
          {"capacity", result.capacity},
          {"parts", result.parts},
          {"method", result.method},
          {"strategy", result.strategy},
          {"max_rate", result.max_rate.text()},
          {"rate", result.rate},
          {"note", secrecy_note(result)},
          {"files", std::move(files)},
          {"skipped", result.skipped}};
}

std::string summary(const HideResult& result) {
  std::string text;
  std::size_t unchanged = 0;
  for (const HiddenFile& file : result.files) {
    if (!file.part) {
      ++unchanged;
      continue;
    }
    text += fmt::format("part {:<4}{:>10}  {}  {:>14}  {}\n", *file.part,
                        readable_size(static_cast<double>(file.bytes)),
                        rate_text(file.rate, result.max_rate), counted(file.changes, "change"),
                        printable(file.output.string()));
  }
  text += skipped_lines(result.skipped);
  text += fmt::format("Hid {} in {} with {}, spread by {}: {} over the bag. Written to {}.\n",
                      counted(result.bytes, "byte"), counted(result.parts, "part"), result.method,
                      result.strategy, rate_text(result.rate, result.max_rate),
                      printable(result.output.string()));
  if (unchanged > 0) {
    text += fmt::format("Not needed, and copied unchanged: {}.\n", counted(unchanged, "cover"));
  }
  return text + secrecy_note(result) + "\n";
}

}  // namespace stegpool
