#pragma once

#include <string>
#include <vector>

#include "stegpool/detect/calibration.h"
#include "stegpool/detect/detector.h"
#include "stegpool/detect/known_images.h"
#include "stegpool/detect/response.h"
#include "stegpool/detect/rising_pooler.h"

namespace stegpool {

/// All that `scan` needs to judge a bag of JPEGs. docs/detection.md describes its file.
struct Model {
  Detector detector;
  RisingPooler pooler;
  Calibration calibration;
  Response response;
  KnownImages known;
  std::vector<Digest> seen;  ///< every cover used to train or calibrate it, sorted
  std::string method;        ///< the embedding that it learned to detect
  std::string provenance;    ///< a JSON object: how it was made, and its measured error

  static Model parse(ByteView file);
  /// Errors name the file.
  static Model read(const Path& path);
  Bytes serialise() const;

  /// The chance that a clean bag looks as suspicious as one with these detector scores.
  double p_value(std::span<const float> scores) const;
};

/// The model that is linked into the program.
const Model& builtin_model();

}  // namespace stegpool
