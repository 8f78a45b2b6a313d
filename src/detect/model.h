#pragma once

#include <string>
#include <vector>

#include "stegpool/detect/calibration.h"
#include "stegpool/detect/detector.h"
#include "stegpool/detect/known_images.h"
#include "stegpool/detect/response.h"
#include "stegpool/detect/steady_pooler.h"

namespace stegpool {

/// All that `scan` needs to judge a bag of JPEGs. docs/detection.md describes its file.
struct Model {
  Detector detector;
  SteadyPooler pooler;
  Calibration calibration;
  Detector size_detector;  ///< less sensitive, but as accurate on textured images as on smooth ones
  Response response;       ///< of `size_detector`

  KnownImages known;
  std::vector<Digest> seen;  ///< every cover used to train or calibrate it, sorted
  std::string method;        ///< the embedding that it learned to detect
  std::string provenance;    ///< a JSON object: how it was made, and its measured error

  static Model parse(ByteView file);
  /// Errors name the file.
  static Model read(const Path& path);
  Bytes serialise() const;

  struct Reading {
    double score;  ///< for `p_value`
    double rate;   ///< the estimated payload in bpc; noise can make it negative
  };
  Reading examine(const CoefficientPlane& plane) const;

  /// The chance that a clean bag looks as suspicious as one with these detector scores.
  double p_value(std::span<const float> scores) const;
};

/// The model that is linked into the program.
const Model& builtin_model();

}  // namespace stegpool
