#include "stegpool/workflow/prepare.h"

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "stegpool/core/inputs.h"
#include "stegpool/core/names.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/core/skipped.h"
#include "stegpool/core/text.h"
#include "stegpool/image/jpeg.h"
#include "stegpool/image/pixels_file.h"
#include "stegpool/workflow/single_output.h"

namespace stegpool {
namespace {

struct ChromaSampling {
  std::string_view name;
  int across, down;
};
constexpr std::array<ChromaSampling, 3> kChromaSamplings = {
    {{"420", 2, 2}, {"422", 2, 1}, {"444", 1, 1}}};

struct CoverFormat {
  std::string_view name, extension;
  Bytes (*encode)(const Pixels&, const JpegSettings&);
};
constexpr std::array<CoverFormat, 2> kCoverFormats = {{
    {"jpeg", ".jpg", compress_to_jpeg},
    {"png", ".png", [](const Pixels& image, const JpegSettings&) { return encode_new_png(image); }},
}};

JpegSettings checked_jpeg_settings(const PrepareOptions& options) {
  constexpr std::size_t kLargestSide = 15'000;
  if (options.quality < 1 || options.quality > 100) {
    throw UsageError("the quality is {}; it must be from 1 to 100", options.quality);
  }
  if (options.size && (*options.size < kBlockSide || *options.size > kLargestSide)) {
    throw UsageError("the size is {}; it must be from 8 to {}", *options.size, kLargestSide);
  }
  const ChromaSampling& sampling = find_named(kChromaSamplings, "sampling", options.sampling);
  return {options.quality, sampling.across, sampling.down};
}

PreparedFile sort_out_source(const Path& path, const PrepareOptions& options) {
  constexpr std::size_t kSignatureBytes = 32;
  PreparedFile file{path};
  try {
    const Bytes start = read_start(path, kSignatureBytes);
    if (!pixel_format_of(start).empty() || (looks_like_jpeg(start) && options.size)) {
      file.status = PreparedFile::Status::kPrepared;
    } else if (looks_like_jpeg(start)) {
      file.reason =
          "already a JPEG, whose blocks would show in the cover; give --size to shrink it";
    } else if (text_of(start).starts_with("PK") || text_of(start).starts_with("\x1f\x8b")) {
      file.reason = "an archive; unpack it, and name the folder";
    } else {
      file.reason = "not a PGM, PPM, PNG, TIFF or BMP image";
    }
  } catch (const FileError& error) {
    file.status = PreparedFile::Status::kFailed;
    file.reason = error.code().message();
  }
  return file;
}

// a.pgm gives a.jpg; but a.pgm beside a.png gives a.pgm.jpg and a.png.jpg.
std::vector<Path> name_covers(std::span<const InputFile> inputs, std::string_view extension,
                              PrepareResult& result) {
  std::map<Path, int> uses;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (result.files[i].status != PreparedFile::Status::kPrepared) continue;
    result.files[i].output = (result.output / inputs[i].relative).replace_extension(extension);
    ++uses[result.files[i].output];
  }
  std::vector<Path> outputs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Path& output = result.files[i].output;
    if (output.empty()) continue;
    if (uses[output] > 1) output = (result.output / inputs[i].relative).concat(extension);
    outputs.push_back(output);
  }
  return outputs;
}

Pixels shape_cover(PreparedFile& file, const PrepareOptions& options) {
  Pixels image = read_pixels(file.path);
  // Deep images keep their precision until they have been resampled.
  if (image.max_value < 255) image = to_8_bits(std::move(image));
  if (options.grey) image = to_grey(std::move(image));
  if (options.size) {
    const std::size_t side = std::min(image.width, image.height);
    const Window middle{(image.width - side) / 2, (image.height - side) / 2, side, side};
    image = resize(image, middle, *options.size, *options.size);
    file.enlarged = side < *options.size;
  }
  file.width = image.width;
  file.height = image.height;
  return to_8_bits(std::move(image));
}

std::string list_unprepared(const PrepareResult& result, PreparedFile::Status status,
                            std::string_view heading) {
  constexpr std::size_t kMostPassedOver = 10;
  const std::size_t total = result.count(status);
  if (total == 0) return {};
  std::string text = fmt::format("{} {}:\n", heading, counted(total, "file"));
  std::size_t listed = 0;
  for (const PreparedFile& file : result.files) {
    if (file.status != status) continue;
    if (status == PreparedFile::Status::kPassedOver && listed++ == kMostPassedOver) {
      return text + fmt::format("  and {} more; --json lists all\n", total - kMostPassedOver);
    }
    text += fmt::format("  {}: {}\n", printable(file.path.string()), printable(file.reason));
  }
  return text;
}

std::string list_unprepared(const PrepareResult& result) {
  return list_unprepared(result, PreparedFile::Status::kPassedOver, "Passed over") +
         list_unprepared(result, PreparedFile::Status::kFailed, "Could not read");
}

}  // namespace

std::size_t PrepareResult::count(PreparedFile::Status status) const {
  return std::ranges::count(files, status, &PreparedFile::status);
}

PrepareResult prepare(const PrepareOptions& options) {
  const JpegSettings settings = checked_jpeg_settings(options);
  const CoverFormat& format = find_named(kCoverFormats, "format", options.format);
  const std::vector<InputFile> inputs = find_files(options.paths);
  PrepareResult result{options.output, std::vector<PreparedFile>(inputs.size())};
  parallel_for(inputs.size(),
               [&](std::size_t i) { result.files[i] = sort_out_source(inputs[i].path, options); });
  std::vector<Path> outputs = name_covers(inputs, format.extension, result);
  if (!outputs.empty() && is_single_output(options.output, options.paths, format.extension)) {
    outputs[0] = result.files[0].output = options.output;
  }
  require_safe_outputs(inputs, outputs, options.force);

  Progress progress("Preparing covers", result.count(PreparedFile::Status::kPrepared));
  parallel_for(inputs.size(), [&](std::size_t i) {
    PreparedFile& file = result.files[i];
    if (file.status != PreparedFile::Status::kPrepared) return;
    Bytes cover;
    try {
      cover = format.encode(shape_cover(file, options), settings);
    } catch (const Error& error) {
      file = {
          .path = file.path, .status = PreparedFile::Status::kFailed, .reason = cause_of(error)};
    }
    if (!cover.empty()) write_file(file.output, cover, options.force);
    progress.advance();
  });
  if (result.count(PreparedFile::Status::kPrepared) == 0) {
    throw Error("no cover was made\n{}", list_unprepared(result));
  }
  return result;
}

void to_json(Json& json, const PrepareResult& result) {
  constexpr std::array kStatusNames = {"prepared", "passed-over", "failed"};
  json["output"] = result.output.string();
  json["prepared"] = result.count(PreparedFile::Status::kPrepared);
  json["failed"] = result.count(PreparedFile::Status::kFailed);
  for (const PreparedFile& file : result.files) {
    Json& row = json["files"].emplace_back();
    row["path"] = file.path.string();
    row["status"] = kStatusNames.at(static_cast<std::size_t>(file.status));
    if (file.status == PreparedFile::Status::kPrepared) {
      row["output"] = file.output.string();
      row["width"] = file.width;
      row["height"] = file.height;
      row["enlarged"] = file.enlarged;
    } else {
      row["reason"] = file.reason;
    }
  }
}

std::string summary(const PrepareResult& result) {
  std::string text = fmt::format("Wrote {} to {}.\n",
                                 counted(result.count(PreparedFile::Status::kPrepared), "cover"),
                                 printable(result.output.string()));
  if (const auto enlarged = std::ranges::count(result.files, true, &PreparedFile::enlarged)) {
    text += fmt::format("{} had to be enlarged, which makes embedding easier to detect.\n",
                        counted(enlarged, "image"));
  }
  return text + list_unprepared(result);
}

}  // namespace stegpool
