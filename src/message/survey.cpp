#include "stegpool/message/survey.h"

#include <algorithm>
#include <map>

#include "stegpool/core/skipped.h"
#include "stegpool/message/frame.h"

namespace stegpool {
namespace {

struct MeasuredCover {
  Digest content;
  CoverRoom room;
};

void require_kind(const Path& path, ImageKind kind, const HidingMethod& method) {
  if (kind == ImageKind::kOther) throw Error("not a JPEG, PNG, PNM, BMP or TIFF image");
  if (kind == ImageKind::kPixels && method.kind == ImageKind::kJpeg) {
    throw Error("not a JPEG; --method policy, matrix or lsb hides in pixels");
  }
  if (kind == ImageKind::kJpeg && method.kind == ImageKind::kPixels) {
    throw Error("a JPEG would lose changes to its pixels; --method juniward hides in JPEGs");
  }
  if (kind == ImageKind::kPixels && has_lossy_name(path)) {
    throw Error("it holds pixels under the name of a lossy format; give it its true extension");
  }
}

MeasuredCover measure_cover(const Path& path, const HidingMethod& method, const Payload& max_rate,
                            const Strategy* rule) {
  constexpr std::size_t kFrameBits = 8 * kFramingBytes;
  Carrier cover(read_file(path));
  const CoverSize size = cover.size();
  if (cover.detail() < kFrameBits) throw Error("too small or flat to carry anything");
  if (max_rate.bits(size) < kFrameBits + 8) {
    throw Error("too small or flat: at {} it holds no more than its own framing", max_rate.text());
  }
  cover.require_changeable();
  const CostProfile profile(method.costs(cover));
  const auto longest = longest_part(cover.values().size(), profile.capacity(), method);
  if (!longest) throw Error("too small or flat to carry a header");

  CoverRoom room{.curves = {.size = size}, .allowance = max_rate.bits(size), .longest = *longest};
  if (rule != nullptr) {
    room.curves = method.kind == ImageKind::kJpeg ? rule->measure(cover.luminance(), profile)
                                                  : cost_curves(size, profile);
  }
  room.curves.capacity = static_cast<double>(8 * *longest + kFrameBits);
  return {cover.content(), std::move(room)};
}

}  // namespace

CoverSurvey survey_covers(std::span<const InputFile> files, const HidingMethod& method,
                          const Payload& max_rate, const Strategy* rule) {
  CoverSurvey survey{.files = std::vector<SurveyedFile>(files.size())};
  std::vector<std::optional<MeasuredCover>> measured(files.size());
  for_each_image(files, "Measuring covers", [&](std::size_t i) {
    SurveyedFile& file = survey.files[i] = {files[i]};
    Attempt<MeasuredCover> result = attempt([&] {
      const ImageKind kind = kind_of_file(file.input.path);
      std::error_code unknown;
      file.is_image = kind != ImageKind::kOther &&
                      std::filesystem::file_size(file.input.path, unknown) <= kMaxFileBytes;
      require_kind(file.input.path, kind, method);
      return measure_cover(file.input.path, method, max_rate, rule);
    });
    measured[i] = std::move(result.value);
    file.reason = std::move(result.reason);
  });

  std::multimap<Digest, std::pair<SurveyedFile*, CoverRoom*>> by_content;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (auto& cover = measured[i])
      by_content.insert({cover->content, {&survey.files[i], &cover->room}});
  }
  for (const auto& [content, found] : by_content) {
    if (survey.contents.empty() || survey.contents.back() != content) {
      survey.contents.push_back(content);
      survey.covers.push_back(std::move(*found.second));
    }
    found.first->cover = survey.covers.size() - 1;
  }
  return survey;
}

}  // namespace stegpool
