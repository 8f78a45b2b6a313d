#include "stegpool/message/receiver.h"

#include <fmt/ranges.h>

#include "stegpool/message/frame.h"

namespace stegpool {
namespace {

struct ImageReading {
  bool is_image = false;
  std::optional<Frame> frame;
};

ImageReading read_frame(const Path& path, const Key& key, const MatrixCoder* coder) {
  const ImageKind kind = kind_of_file(path);
  if (kind == ImageKind::kOther) return {};
  if (kind == ImageKind::kJpeg) {
    return {true, extract_frame(read_luminance(path).coefficients, key, coder)};
  }
  return {true, extract_frame(Carrier(read_file(path)).values(), key, coder)};
}

void file_frame(ReceivedMessage& message, Frame frame, const Path& path) {
  const Header& header = frame.header;
  message.id = header.message;
  // Only a whole body vouches for its header, so a damaged one never overrules it.
  if (message.whole.empty()) message.parts = header.parts;
  if (!frame.part) {
    if (!message.whole.contains(header.part)) message.damaged.emplace(header.part, path);
  } else if (header.parts == message.parts && header.part < header.parts) {
    message.whole.emplace(header.part, ReceivedPart{path, std::move(*frame.part)});
    message.damaged.erase(header.part);
  }
}

}  // namespace

Bytes ReceivedMessage::bytes() const {
  Bytes joined;
  for (const auto& [number, part] : whole) {
    joined.insert(joined.end(), part.bytes.begin(), part.bytes.end());
  }
  return joined;
}

std::string ReceivedMessage::shortfall() const {
  constexpr std::size_t kMostNamed = 20;
  std::vector<std::size_t> named;
  std::size_t missing = 0;
  for (std::size_t part = 0; part < parts; ++part) {
    if (whole.contains(part) || damaged.contains(part)) continue;
    if (++missing <= kMostNamed) named.push_back(part + 1);
  }
  std::vector<std::string> faults;
  if (missing == 1) faults.push_back(fmt::format("part {} of {} is missing", named[0], parts));
  if (missing > 1) {
    const std::string more =
        missing > kMostNamed ? fmt::format(" and {} more", missing - kMostNamed) : "";
    faults.push_back(
        fmt::format("parts {}{} of {} are missing", fmt::join(named, ", "), more, parts));
  }
  for (const auto& [part, path] : damaged) {
    faults.push_back(
        fmt::format("part {} of {}, in {}, is damaged", part + 1, parts, path.string()));
  }
  return fmt::format("{}", fmt::join(faults, "; "));
}

ReceivedMessages receive_messages(std::span<const InputFile> files, const Key& key,
                                  const MatrixCoder* coder) {
  std::vector<Attempt<ImageReading>> readings(files.size());
  for_each_image(files, "Reading images", [&](std::size_t i) {
    readings[i] = attempt([&] { return read_frame(files[i].path, key, coder); });
  });
  ReceivedMessages received;
  std::map<std::uint64_t, ReceivedMessage> by_id;
  for (std::size_t i = 0; i < files.size(); ++i) {
    std::optional<ImageReading>& reading = readings[i].value;
    if (!reading) {
      received.unreadable.push_back({files[i].path, readings[i].reason});
      continue;
    }
    if (reading->is_image) ++received.images;
    if (!reading->frame) continue;
    ReceivedMessage& message = by_id[reading->frame->header.message];
    file_frame(message, std::move(*reading->frame), files[i].path);
  }
  for (auto& [id, message] : by_id) received.messages.push_back(std::move(message));
  return received;
}

std::string message_name(std::uint64_t id) { return fmt::format("{:012x}", id); }

}  // namespace stegpool
