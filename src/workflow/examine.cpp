#include "stegpool/workflow/examine.h"

#include <array>

#include "stegpool/core/skipped.h"
#include "stegpool/image/jpeg.h"
#include "stegpool/image/jpeg_layout.h"
#include "stegpool/image/pixels_file.h"

namespace stegpool {
namespace {

// Sets the status, and says whether to go on.
bool admit(ExaminedFile& file, std::string_view obstacle) {
  file.reason = obstacle;
  file.status =
      obstacle.empty() ? ExaminedFile::Status::kExamined : ExaminedFile::Status::kCannotJudge;
  return obstacle.empty();
}

void examine_jpeg(const Bytes& bytes, const Model& model, ExaminedFile& file) {
  const std::size_t end = parse_jpeg_layout(bytes).end;
  if (end < bytes.size()) file.trailer = describe_trailer(bytes, end);
  const CoefficientPlane plane = decode_luminance(bytes);
  if (!admit(file, model.known.obstacle(traits_of(plane)))) return;
  file.content = digest(plane);
  const Model::Reading reading = model.examine(plane);
  file.score = reading.score;
  file.bits = reading.rate * static_cast<double>(cover_size(plane).elements);
}

void examine_pixels(Bytes bytes, ExaminedFile& file) {
  if (pixel_format_of(bytes) == "PNG") {
    const std::size_t end = png_end(bytes);
    if (end < bytes.size()) file.trailer = describe_trailer(bytes, end);
  }
  const Pixels pixels = decode_pixel_file(std::move(bytes)).pixels;
  const SamplePairsEstimate estimate = sample_pairs(pixels);
  if (!admit(file, estimate.obstacle)) return;
  file.content = digest(pixels);
  file.score = estimate.score();
  file.bits = estimate.bits;
  file.sample_pairs = estimate;
}

}  // namespace

std::string_view status_name(ExaminedFile::Status status) {
  constexpr std::array kNames{"examined", "cannot-judge", "not-examined"};
  return kNames.at(static_cast<std::size_t>(status));
}

ExaminedFile examine(const Path& path, const Model& model) {
  ExaminedFile file{.path = path};
  try {
    const Bytes start = read_start(path, 32);
    if (looks_like_jpeg(start)) {
      examine_jpeg(read_file(path), model, file);
    } else if (!pixel_format_of(start).empty()) {
      examine_pixels(read_file(path), file);
    } else {
      file.reason = start.empty() ? "the file is empty" : "not a JPEG, PNG, PNM, BMP or TIFF image";
    }
  } catch (const Error& error) {
    file.status = ExaminedFile::Status::kNotExamined;
    file.reason = cause_of(error);
  }
  return file;
}

}  // namespace stegpool
