#include <algorithm>
#include <map>

#include "stegpool/core/error.h"
#include "stegpool/core/parallel.h"
#include "stegpool/image/jpeg.h"
#include "stegpool/image/jpeg_library.h"
#include "stegpool/image/jpeg_scan.h"
#include "stegpool/image/jpeg_splice.h"

namespace stegpool {
namespace {

void require_whole_plane(const CoefficientPlane& plane) {
  const std::size_t needed = plane.block_rows() * plane.block_cols() * kBlockSize;
  if (needed == 0 || plane.coefficients.size() != needed) {
    throw Error("a {}x{} component cannot be written with {} coefficients: it has {}", plane.width,
                plane.height, plane.coefficients.size(), needed);
  }
}

void require_same_frame(const Jpeg& image) {
  const auto same = [](const CoefficientPlane& plane, const ComponentRecord& record) {
    return plane.width == record.width && plane.height == record.height &&
           plane.quant == record.quant;
  };
  if (!image.container ||
      !std::ranges::equal(image.components, image.container->components, same)) {
    throw Error("the components' sizes or quantisation tables are not the file's: make a new JPEG");
  }
  std::ranges::for_each(image.components, require_whole_plane);
}

/// A progressive file may stop before it has sent every bit of every coefficient.
void require_scans_send_everything(const Jpeg& image) {
  for (std::size_t c = 0; c < image.components.size(); ++c) {
    std::array<int, kBlockSize> unsent{};
    unsent.fill(-1);
    for (const JpegScan& scan : image.container->layout.scans) {
      if (std::ranges::count(scan.components, c, &ScanComponent::index) == 0) continue;
      for (int k = scan.first; k <= scan.last; ++k) unsent[kZigzag[k]] = (1 << scan.shift) - 1;
    }
    if (unsent == std::array<int, kBlockSize>{}) continue;
    const Buffer<std::int16_t>& values = image.components[c].coefficients;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if ((values[i] & unsent[i % kBlockSize]) == 0) continue;
      throw Error("its progressive scans leave out some bits of the coefficients: save it again");
    }
  }
}

ByteView standard_table(bool is_ac, bool is_chroma) {
  static const std::array<Bytes, 4> tables = {
      standard_huffman_table(false, false), standard_huffman_table(false, true),
      standard_huffman_table(true, false), standard_huffman_table(true, true)};
  return tables[(is_ac ? 2 : 0) + (is_chroma ? 1 : 0)];
}

bool codes_any_block(const HuffmanCodes& codes, bool is_ac) {
  const HuffmanCodes standard = huffman_codes(standard_table(is_ac, false));
  return std::ranges::equal(codes, standard, [](HuffmanCode ours, HuffmanCode needed) {
    return ours.length > 0 || needed.length == 0;
  });
}

/// Chooses each Huffman table of the new file, and codes the scans with them.
class HuffmanRewriter {
 public:
  explicit HuffmanRewriter(const Jpeg& image)
      : image_(image), layout_(image.container->layout), codes_(layout_.tables.size()) {
    for (const JpegScan& scan : layout_.scans) {
      for (const ScanComponent& part : scan.components) {
        if (scan.first == 0 && !scan.refines) fitted_[part.dc_table].push_back(part.index);
        if (scan.last > 0) fitted_[part.ac_table].push_back(part.index);
      }
    }
    bool general = !layout_.progressive;
    for (const auto& [table, users] : fitted_) {
      codes_[table] = huffman_codes(old_table(table));
      general = general && codes_any_block(codes_[table], layout_.tables[table].is_ac);
    }
    std::erase_if(fitted_, [&](const auto& entry) { return general || is_standard(entry.first); });
  }

  std::vector<Replacement> rewrite() && {
    std::vector<Replacement> parts(layout_.scans.size());
    if (!fitted_.empty()) refit_tables(parts);
    parallel_for(layout_.scans.size(), [&](std::size_t s) {
      parts[s] = {layout_.scans[s].data, encode_scan(job(layout_.scans[s]), codes_)};
    });
    return parts;
  }

 private:
  ByteView old_table(std::size_t table) const {
    const TableDefinition& definition = layout_.tables[table];
    if (definition.range.size() > 0) return definition.range.in(image_.container->file);
    return standard_table(definition.is_ac, definition.slot == 1);
  }
  bool is_standard(std::size_t table) const {
    const bool is_ac = layout_.tables[table].is_ac;
    return std::ranges::equal(old_table(table), standard_table(is_ac, false)) ||
           std::ranges::equal(old_table(table), standard_table(is_ac, true));
  }
  ScanJob job(const JpegScan& scan) const {
    return {image_, scan, layout_.progressive && fitted_.contains(scan.components[0].ac_table)};
  }

  /// Another program's optimiser may differ from ours, so its table stays if its data has.
  bool can_stay(std::size_t table, const SymbolCounts& counts,
                const std::vector<bool>& changed) const {
    return std::ranges::none_of(fitted_.at(table), [&](std::size_t c) { return changed[c]; }) &&
           std::ranges::equal(codes_[table], counts, [](HuffmanCode code, std::uint64_t count) {
             return code.length > 0 || count == 0;
           });
  }

  void refit_tables(std::vector<Replacement>& parts) {
    const Bytes& file = image_.container->file;
    std::vector<SymbolCounts> counts(codes_.size());
    for (const JpegScan& scan : layout_.scans) count_scan_symbols(job(scan), counts);
    std::vector<bool> changed;
    for (const ComponentRecord& record : image_.container->components) {
      changed.push_back(coefficient_digest(image_.components[changed.size()]) !=
                        record.coefficients);
    }
    std::map<std::size_t, std::size_t> segment_lengths;
    for (const auto& [table, users] : fitted_) {
      if (can_stay(table, counts[table], changed)) continue;
      const TableDefinition& old = layout_.tables[table];
      parts.push_back({old.range, optimal_huffman_table(counts[table])});
      codes_[table] = huffman_codes(parts.back().bytes);
      const std::size_t at = old.segment_length;
      segment_lengths.try_emplace(at, file[at] * 256U + file[at + 1]).first->second +=
          parts.back().bytes.size() - old.range.size();
    }
    for (const auto& [at, length] : segment_lengths) {
      parts.push_back(
          {{at, at + 2},
           {static_cast<std::uint8_t>(length >> 8), static_cast<std::uint8_t>(length)}});
    }
  }

  const Jpeg& image_;
  const JpegLayout& layout_;
  std::vector<HuffmanCodes> codes_;
  /// The tables that were optimised for the file's data, each with the components that it codes.
  std::map<std::size_t, std::vector<std::size_t>> fitted_;
};

/// libjpeg's encoders do not check this, and write a corrupt file.
void require_codable(const CoefficientPlane& plane) {
  constexpr int kLargest = (1 << kAcBits) - 1;
  for (std::size_t i = 0; i < plane.coefficients.size(); ++i) {
    const int value = plane.coefficients[i];
    const int lowest = i % kBlockSize == 0 ? -kLargest - 1 : -kLargest;
    if (value < lowest || value > kLargest) throw_uncodable_coefficient();
  }
}

Bytes rewrite_arithmetic(const Jpeg& image) {
  std::ranges::for_each(image.components, require_codable);
  const JpegLayout& layout = image.container->layout;
  const Bytes coded = compress_arithmetic(*image.container, image.components);
  std::vector<Replacement> parts;
  for (const JpegScan& scan : parse_jpeg_layout(coded).scans) {
    const ByteView data = scan.data.in(coded);
    parts.push_back({layout.scans[parts.size()].data, Bytes(data.begin(), data.end())});
  }
  Bytes file = splice_jpeg(*image.container, std::move(parts));
  // libjpeg takes one restart interval and one conditioning for all scans; a file may vary them.
  const auto same_interval = [&](const JpegScan& scan) {
    return scan.restart_interval == layout.scans.back().restart_interval;
  };
  if (!std::ranges::all_of(layout.scans, same_interval) ||
      decode_jpeg(file).components != image.components) {
    throw Error("its arithmetic coding changes from scan to scan: convert it with jpegtran");
  }
  return file;
}

/// Sets the sampling factors of one direction, and returns the image's size in it.
std::size_t infer_sampling(std::span<const CoefficientPlane> planes,
                           std::size_t CoefficientPlane::*size, JpegLayout& frame,
                           std::size_t FrameComponent::*factor) {
  const std::size_t full = (*std::ranges::max_element(planes, {}, size)).*size;
  for (std::size_t largest = 1; largest <= 4; ++largest) {
    bool fits = true;
    for (std::size_t c = 0; c < planes.size(); ++c) {
      std::size_t tried = largest;
      while (tried > 0 && divide_up(full * tried, largest) != planes[c].*size) --tried;
      frame.components[c].*factor = tried;
      fits = fits && tried > 0;
    }
    if (fits) return full;
  }
  throw Error("the components' sizes match no sampling that JPEG allows");
}

}  // namespace

Bytes encode_jpeg(const Jpeg& image) {
  require_same_frame(image);
  require_scans_send_everything(image);
  if (image.container->layout.arithmetic) return rewrite_arithmetic(image);
  return splice_jpeg(*image.container, HuffmanRewriter(image).rewrite());
}

Bytes encode_new_jpeg(std::span<const CoefficientPlane> components) {
  if (components.size() != 1 && components.size() != 3 && components.size() != 4) {
    throw Error("a JPEG has 1, 3 or 4 components, not {}", components.size());
  }
  for (const CoefficientPlane& plane : components) {
    require_whole_plane(plane);
    require_codable(plane);
    if (std::ranges::count(plane.quant, 0) > 0) throw Error("a quantisation step cannot be zero");
  }
  JpegLayout frame;
  frame.components.resize(components.size());
  frame.width =
      infer_sampling(components, &CoefficientPlane::width, frame, &FrameComponent::blocks_across);
  frame.height =
      infer_sampling(components, &CoefficientPlane::height, frame, &FrameComponent::blocks_down);
  return compress_baseline(frame, components);
}

}  // namespace stegpool
