#include "stegpool/image/jpeg_layout.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "stegpool/core/error.h"
#include "stegpool/image/jpeg.h"

namespace stegpool {
namespace {

enum JpegMarker : std::uint8_t {
  kBaselineFrame = 0xc0,
  kHuffmanTables = 0xc4,
  kArithmeticConditioning = 0xcc,
  kLastFrame = 0xcf,
  kFirstRestart = 0xd0,
  kLastRestart = 0xd7,
  kEndOfImage = 0xd9,
  kStartOfScan = 0xda,
  kRestartInterval = 0xdd,
  kApplication2 = 0xe2,
};

constexpr std::size_t kTableSlots = 16;
constexpr std::size_t kMaxTableDefinitions = 16 * kMaxJpegScans;

bool is_restart(std::uint8_t marker) { return marker >= kFirstRestart && marker <= kLastRestart; }

class LayoutParser {
 public:
  explicit LayoutParser(ByteView file) : file_(file) {
    for (std::size_t i = 0; i < current_tables_.size(); ++i) {
      current_tables_[i] = i;
      layout_.tables.push_back({i >= kTableSlots, static_cast<int>(i % kTableSlots)});
    }
  }

  JpegLayout parse() && {
    for (std::uint8_t marker = next_marker(); marker != kEndOfImage; marker = next_marker()) {
      if (!is_restart(marker) && marker != 1) read_segment(marker);
    }
    if (layout_.scans.empty()) throw Error("the JPEG is damaged: it holds no image data");
    layout_.end = position_;
    return std::move(layout_);
  }

 private:
  [[noreturn]] static void truncated() {
    throw Error("the JPEG is truncated: copy or download it again");
  }
  static void require(bool condition, const char* part) {
    if (!condition) throw Error("the JPEG is damaged: its {} is not valid", part);
  }
  std::size_t number_at(std::size_t at) const { return file_[at] * 256U + file_[at + 1]; }

  /// Skips stuffed zeros, and the padding that some writers leave between segments.
  std::uint8_t next_marker() {
    for (;;) {
      const void* found = std::memchr(file_.data() + position_, 0xff, file_.size() - position_);
      if (found == nullptr) truncated();
      position_ = marker_start_ = static_cast<const std::uint8_t*>(found) - file_.data();
      while (position_ < file_.size() && file_[position_] == 0xff) ++position_;
      if (position_ == file_.size()) truncated();
      if (const std::uint8_t marker = file_[position_++]; marker != 0) return marker;
    }
  }

  void read_segment(std::uint8_t marker) {
    if (position_ + 2 > file_.size()) truncated();
    const std::size_t length = std::max<std::size_t>(number_at(position_), 2);
    const ByteRange body{position_ + 2, position_ + length};
    if (body.end > file_.size()) truncated();
    position_ = body.end;

    if (marker == kHuffmanTables) {
      read_tables(body);
    } else if (marker == kStartOfScan) {
      read_scan(body.in(file_));
    } else if (marker == kRestartInterval) {
      require(body.size() == 2, "restart interval");
      restart_interval_ = number_at(body.begin);
    } else if (marker == kApplication2) {
      if (text_of(body.in(file_)).starts_with(std::string_view("MPF\0", 4))) {
        layout_.picture_index = {body.begin + 4, body.end};
      }
    } else if (marker >= kBaselineFrame && marker <= kLastFrame &&
               marker != kArithmeticConditioning) {
      read_frame(marker, body);
    }
  }

  static void require_supported(std::uint8_t frame_marker, int precision) {
    constexpr const char* kAdvice = "convert it to an ordinary 8-bit JPEG or to PNG";
    if ((frame_marker & 3) == 3) throw Error("lossless JPEG is not supported: {}", kAdvice);
    if ((frame_marker & 4) != 0) throw Error("hierarchical JPEG is not supported: {}", kAdvice);
    if (precision != 8) throw Error("{}-bit JPEG is not supported: {}", precision, kAdvice);
  }

  void read_frame(std::uint8_t marker, ByteRange range) {
    const ByteView body = range.in(file_);
    require(layout_.components.empty() && body.size() > 6 && body.size() == 6 + 3U * body[5],
            "frame header");
    require_supported(marker, body[0]);
    layout_.progressive = (marker & 3) == 2;
    layout_.arithmetic = (marker & 8) != 0;
    layout_.height = number_at(range.begin + 1);
    layout_.width = number_at(range.begin + 3);
    if (layout_.width * layout_.height > kMaxJpegPixels) {
      throw Error("{}x{} pixels are more than the limit of {} megapixels: crop the image",
                  layout_.width, layout_.height, kMaxJpegPixels / 1'000'000);
    }
    require(body[5] <= 4, "number of components");
    for (std::size_t at = 6; at < body.size(); at += 3) {
      layout_.components.push_back({body[at], body[at + 1] / 16U, body[at + 1] % 16U});
    }
  }

  void read_tables(ByteRange body) {
    for (std::size_t at = body.begin; at < body.end;) {
      require(at + 17 <= body.end && file_[at] < 2 * kTableSlots, "Huffman table");
      const std::size_t end = std::accumulate(&file_[at + 1], &file_[at + 1] + 16, at + 17);
      require(end <= body.end && layout_.tables.size() < kMaxTableDefinitions, "Huffman table");
      current_tables_[file_[at]] = layout_.tables.size();
      layout_.tables.push_back(
          {file_[at] >= kTableSlots, file_[at] % 16, {at + 1, end}, body.begin - 2});
      at = end;
    }
  }

  /// Some writers give several components one id; a scan then takes them in order.
  std::size_t component_named(int id, const JpegScan& scan) const {
    for (std::size_t index = 0; index < layout_.components.size(); ++index) {
      const auto is_this = [&](const ScanComponent& taken) { return taken.index == index; };
      if (layout_.components[index].id == id && std::ranges::none_of(scan.components, is_this)) {
        return index;
      }
    }
    throw Error("the JPEG is damaged: a scan names a component that the image lacks");
  }

  void read_scan(ByteView body) {
    if (layout_.scans.size() == kMaxJpegScans) {
      throw Error("the JPEG has more than the limit of {} scans: save it again", kMaxJpegScans);
    }
    require(body.size() > 4 && body.size() == 4 + 2U * body[0], "scan header");
    JpegScan scan{.restart_interval = restart_interval_};
    for (std::size_t at = 1; at + 3 < body.size(); at += 2) {
      scan.components.push_back({component_named(body[at], scan),
                                 current_tables_[body[at + 1] / 16],
                                 current_tables_[kTableSlots + body[at + 1] % 16]});
    }
    // Sequential files from some phones have zeros here, which decoders ignore.
    if (layout_.progressive) {
      const ByteView band = body.last(3);
      scan.first = band[0];
      scan.last = band[1];
      scan.refines = band[2] >= 16;
      scan.shift = band[2] % 16;
    }
    scan.data = skip_entropy_data();
    layout_.scans.push_back(std::move(scan));
  }

  /// Fill bytes and a needless last restart marker stay outside the range, and so are kept.
  ByteRange skip_entropy_data() {
    ByteRange data{position_, position_};
    for (bool more = true; more;) {
      const std::size_t run_start = position_;
      more = is_restart(next_marker());
      if (marker_start_ == run_start && !layout_.arithmetic) continue;
      data.end = marker_start_;
      ++layout_.runs;
      const bool stuffed = file_[data.end - 2] == 0xff;
      if (!stuffed && file_[data.end - 1] % 2 == 0) ++layout_.runs_ending_in_zero;
    }
    position_ = data.end;
    return data;
  }

  ByteView file_;
  std::size_t position_ = 2;
  std::size_t marker_start_ = 0;
  std::size_t restart_interval_ = 0;
  std::array<std::size_t, 2 * kTableSlots> current_tables_{};
  JpegLayout layout_;
};

}  // namespace

JpegLayout parse_jpeg_layout(ByteView file) {
  if (!looks_like_jpeg(file)) throw Error("not a JPEG file");
  return LayoutParser(file).parse();
}

}  // namespace stegpool
