#include "stegpool/detect/covers.h"

#include <algorithm>

#include "stegpool/core/error.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/embed/simulator.h"
#include "stegpool/image/jpeg.h"

namespace stegpool {
namespace {

constexpr std::size_t kLeastCoverSide = 16;

Digest cover_digest(const Path& path) {
  const CoefficientPlane plane = read_luminance(path);
  if (std::min(plane.width, plane.height) < kLeastCoverSide) {
    throw Error("{}x{} is too small: a cover needs {} pixels each way", plane.width, plane.height,
                kLeastCoverSide);
  }
  return digest(plane);
}

}  // namespace

CoefficientPlane Cover::load() const {
  return naming_file(path, [&] {
    CoefficientPlane plane = read_luminance(path);
    if (digest(plane) != id) throw Error("changed while it was in use; run the command again");
    return plane;
  });
}

CoverList list_covers(std::span<const InputFile> files) {
  std::vector<Attempt<Digest>> ids(files.size());
  Progress progress("Reading covers", files.size());
  parallel_for(files.size(), [&](std::size_t i) {
    ids[i] = attempt([&] { return cover_digest(files[i].path); });
    progress.advance();
  });

  CoverList list;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (const std::optional<Digest>& id = ids[i].value) {
      list.covers.push_back({files[i].path, *id});
    } else {
      list.skipped.push_back({files[i].path, ids[i].reason});
    }
  }
  std::ranges::stable_sort(list.covers, {}, &Cover::id);
  const auto same = [](const Cover& a, const Cover& b) { return a.id == b.id; };
  list.covers.erase(std::unique(list.covers.begin(), list.covers.end(), same), list.covers.end());
  list.duplicates = files.size() - list.skipped.size() - list.covers.size();
  return list;
}

Embedder::Embedder(CoefficientPlane cover, const CostMethod& method)
    : cover_(std::move(cover)),
      size_(cover_size(cover_)),
      costs_(method.costs(cover_)),
      profile_(costs_) {}

double Embedder::rate(const Payload& payload) const {
  return std::min(payload.bits(size_), profile_.capacity()) / static_cast<double>(size_.elements);
}

CoefficientPlane Embedder::stego(double rate, Seed seed) const {
  CoefficientPlane stego = cover_;
  const double bits = std::min(rate * static_cast<double>(size_.elements), profile_.capacity());
  if (bits > 0)
    simulate_changes(costs_, profile_.carrying(bits).multiplier, seed, stego.coefficients);
  return stego;
}

}  // namespace stegpool
