#include "stegpool/detect/model.h"

#include <nlohmann/json.hpp>

#include "stegpool/core/error.h"
#include "stegpool/core/json.h"

namespace stegpool {

ByteView builtin_model_file();

namespace {

constexpr std::string_view kModelFormat = "stegpool-model";
constexpr int kModelVersion = 1;

std::vector<Digest> load_digests(const TensorFile& file) {
  const auto words = file.get<std::uint64_t>("seen_covers");
  std::vector<Digest> digests;
  for (std::size_t i = 0; i + 1 < words.size(); i += 2) digests.push_back({words[i], words[i + 1]});
  return digests;
}

void save_digests(std::span<const Digest> digests, TensorFile& file) {
  std::vector<std::uint64_t> words;
  for (const Digest& cover : digests) words.insert(words.end(), {cover.high, cover.low});
  file.put("seen_covers", words, {digests.size(), 2});
}

}  // namespace

Model Model::parse(ByteView file) {
  const TensorFile stored = TensorFile::parse(file);
  stored.require_format(kModelFormat, kModelVersion);
  return {.detector = Detector::load(stored),
          .pooler = SteadyPooler::load(stored),
          .calibration = Calibration::load(stored),
          .size_detector = Detector::load(stored, "size."),
          .response = Response::load(stored),
          .known = KnownImages::load(stored),
          .seen = load_digests(stored),
          .method = stored.text("method"),
          .provenance =
              json_text(parse_json_object(stored.text("provenance"), "the model's provenance"))};
}

Model Model::read(const Path& path) {
  return naming_file(path, [&] { return parse(read_file(path)); });
}

Bytes Model::serialise() const {
  TensorFile file;
  file.set_format(kModelFormat, kModelVersion);
  file.set_text("method", method);
  file.set_text("provenance", provenance);
  detector.save(file);
  pooler.save(file);
  calibration.save(file);
  size_detector.save(file, "size.");
  response.save(file);
  known.save(file);
  save_digests(seen, file);
  return file.serialise();
}

Model::Reading Model::examine(const CoefficientPlane& plane) const {
  Buffer<float> features(detector.features().size);
  detector.features().extract(plane, features);
  return {detector.score_features(features),
          response.rate_at(size_detector.score_features(features))};
}

double Model::p_value(std::span<const float> scores) const {
  if (scores.empty()) throw Error("a bag needs at least one score");
  return calibration.p_value(pooler.bag_score(scores), scores.size());
}

const Model& builtin_model() {
  static const Model model = Model::parse(builtin_model_file());
  return model;
}

}  // namespace stegpool
