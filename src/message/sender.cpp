#include "stegpool/message/sender.h"

#include "stegpool/core/error.h"
#include "stegpool/core/interrupt.h"
#include "stegpool/core/output_set.h"
#include "stegpool/message/frame.h"

namespace stegpool {
namespace {

struct OutgoingPart {
  Header header;
  ByteView bytes;
};

std::uint64_t random_number(const SendOptions& options, std::size_t bytes) {
  std::uint64_t number = 0;
  options.random({reinterpret_cast<std::uint8_t*>(&number), bytes});
  return number;
}

/// The part that each cover of the survey gets, numbered in the order of the files.
std::vector<std::optional<OutgoingPart>> cut_message(ByteView message, const CoverSurvey& survey,
                                                     std::span<const PartPlan> plan,
                                                     std::uint64_t id, const SendOptions& options) {
  std::vector<std::optional<std::size_t>> lengths(survey.covers.size());
  for (const PartPlan& part : plan) lengths[part.cover] = part.bytes;
  std::vector<std::optional<OutgoingPart>> parts(survey.covers.size());
  Header header{.message = id, .parts = plan.size()};
  for (const SurveyedFile& file : survey.files) {
    if (!file.cover) continue;
    const std::optional<std::size_t> length = std::exchange(lengths[*file.cover], std::nullopt);
    if (!length) continue;
    options.random(header.nonce);
    parts[*file.cover] = {header, message.first(*length)};
    message = message.subspan(*length);
    ++header.part;
  }
  return parts;
}

/// Copies of one picture come out the same, so that comparing them shows nothing.
Bytes stego_file(Bytes original, const Digest& content, const OutgoingPart& part,
                 const HidingMethod& method, const Key& key, SentFile& sent) {
  Carrier image(std::move(original));
  if (image.content() != content) throw Error("the file changed during the run; try again");
  sent = {part.header.part, part.bytes.size(),
          embed_frame(image.values(), method.costs(image), method, key, part.header, part.bytes)};
  const std::optional<Frame> check = extract_frame(image.values(), key, method.coder.get());
  if (!check || !check->part || !std::ranges::equal(*check->part, part.bytes)) {
    throw Error("its part of the message does not read back; leave this image out");
  }
  return image.checked_file();
}

}  // namespace

SentMessage send_message(ByteView message, const Key& key, const CoverSurvey& survey,
                         std::span<const Path> outputs, const HidingMethod& method,
                         const Strategy& rule, const SendOptions& options) {
  const SpreadOptions spread{Seed{random_number(options, sizeof(Seed))}, options.beta};
  const std::vector<PartPlan> plan = plan_parts(survey.covers, message.size(), rule, spread);
  SentMessage sent{random_number(options, kMessageIdBytes), plan.size(),
                   std::vector<SentFile>(survey.files.size())};
  const auto parts = cut_message(message, survey, plan, sent.id, options);

  std::vector<InputFile> inputs;
  inputs.reserve(survey.files.size());
  for (const SurveyedFile& file : survey.files) inputs.push_back(file.input);
  OutputSet written(options.force);
  for_each_image(inputs, "Hiding", [&](std::size_t i) {
    const SurveyedFile& file = survey.files[i];
    if (!file.is_image) return;
    naming_file(file.input.path, [&] {
      Bytes bytes = read_file(file.input.path);
      if (file.cover) {
        if (const std::optional<OutgoingPart>& part = parts[*file.cover]) {
          bytes = stego_file(std::move(bytes), survey.contents[*file.cover], *part, method, key,
                             sent.files[i]);
        }
      }
      written.add(outputs[i], bytes);
    });
  });
  check_interrupt();
  written.commit();
  return sent;
}

}  // namespace stegpool
