#include "stegpool/workflow/reveal.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "stegpool/core/text.h"
#include "stegpool/embed/learned/network_coder.h"
#include "stegpool/message/receiver.h"

namespace stegpool {
namespace {

std::string description_of(const ReceivedMessage& message) {
  const std::string name = message_name(message.id);
  if (!message.is_complete()) return fmt::format("message {}: {}", name, message.shortfall());
  return fmt::format("message {}: {} in {}, the first in {}", name,
                     counted(message.bytes().size(), "byte"), counted(message.parts, "part"),
                     message.whole.begin()->second.path.string());
}

/// The cause, what was found, and then the next step.
[[noreturn]] void throw_not_revealed(const ReceivedMessages& received, std::string_view cause,
                                     std::string_view advice) {
  constexpr std::size_t kMostListed = 20;
  std::string found;
  for (const ReceivedMessage& message : received.messages) found += description_of(message) + "\n";
  for (std::size_t i = 0; i < std::min(received.unreadable.size(), kMostListed); ++i) {
    const SkippedFile& file = received.unreadable[i];
    found += fmt::format("{}: {}\n", file.path.string(), file.reason);
  }
  throw Error("{}\n{}{}", cause, found, advice);
}

const ReceivedMessage& chosen_message(const ReceivedMessages& received, const std::string& name) {
  if (received.messages.empty()) {
    throw_not_revealed(
        received, "no message found in " + counted(received.images, "image"),
        "check the passphrase, and that the images are the very files that hide wrote: "
        "recompression destroys a message");
  }
  std::vector<const ReceivedMessage*> complete;
  bool known = false;
  for (const ReceivedMessage& message : received.messages) {
    if (!name.empty() && name != message_name(message.id)) continue;
    known = true;
    if (message.is_complete()) complete.push_back(&message);
  }
  if (complete.size() == 1) return *complete[0];
  if (known && complete.empty()) {
    throw_not_revealed(received, "the message is incomplete",
                       "add the missing images, exactly as hide wrote them");
  }
  throw_not_revealed(received, known ? "the images hold several messages" : "no message " + name,
                     "choose one with --message ID");
}

}  // namespace

RevealResult reveal(const RevealOptions& options) {
  const std::vector<InputFile> files = find_files(options.paths);
  if (!options.output.empty()) {
    std::vector<InputFile> inputs = files;
    inputs.insert(inputs.end(), {{options.passphrase.file}, {options.network}});
    require_safe_outputs(inputs, {&options.output, 1}, options.force);
  }
  std::optional<NetworkCoder> coder;
  if (!options.network.empty()) coder.emplace(read_network_coder(options.network));
  const ReceivedMessages received =
      receive_messages(files, Key(options.passphrase.read()), coder ? &*coder : nullptr);
  const ReceivedMessage& message = chosen_message(received, options.message);

  RevealResult result{.message = message_name(message.id),
                      .content = message.bytes(),
                      .output = options.output,
                      .skipped = received.unreadable};
  for (const auto& [number, part] : message.whole) result.files.push_back(part.path);
  for (const ReceivedMessage& other : received.messages) {
    if (&other != &message) result.others.push_back(description_of(other));
  }
  if (!options.output.empty()) write_file(options.output, result.content, options.force);
  return result;
}

void to_json(Json& json, const RevealResult& result) {
  json = {{"message", result.message},
          {"bytes", result.content.size()},
          {"output", result.output.string()},
          {"files", std::vector<std::string>(result.files.begin(), result.files.end())},
          {"others", result.others},
          {"skipped", result.skipped}};
}

std::string summary(const RevealResult& result) {
  std::string text = skipped_lines(result.skipped);
  for (const std::string& other : result.others) text += "Also found " + printable(other) + ".\n";
  const std::string written =
      result.output.empty() ? "" : ", written to " + printable(result.output.string());
  return text + fmt::format("Revealed {} from {}{}.\n", counted(result.content.size(), "byte"),
                            counted(result.files.size(), "image"), written);
}

}  // namespace stegpool
