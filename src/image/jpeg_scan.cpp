#include "stegpool/image/jpeg_scan.h"

#include <bit>
#include <cstdlib>
#include <cstring>

#include "stegpool/core/error.h"
#include "stegpool/core/interrupt.h"
#include "stegpool/image/jpeg_container.h"

namespace stegpool {
namespace {

class SymbolCounter {
 public:
  explicit SymbolCounter(std::span<SymbolCounts> counts) : counts_(counts) {}
  void symbol(std::size_t table, unsigned value, unsigned /*extra*/, unsigned /*extra_length*/) {
    ++counts_[table][value];
  }
  void bits(unsigned /*value*/, unsigned /*length*/) {}
  void make_room() {}
  void restart(std::size_t /*number*/) {}

 private:
  std::span<SymbolCounts> counts_;
};

class ScanBitWriter {
 public:
  ScanBitWriter(std::span<const HuffmanCodes> codes, bool pads_with_zeros, std::size_t likely_size)
      : codes_(codes), padding_(pads_with_zeros ? 0 : 0x7f), bytes_(likely_size + 2 * kRoom) {}

  void symbol(std::size_t table, unsigned value, unsigned extra, unsigned extra_length) {
    const HuffmanCode code = codes_[table][value];
    bits(unsigned{code.bits} << extra_length | extra, code.length + extra_length);
  }
  void bits(unsigned value, unsigned length) {
    pending_ = pending_ << length | value;
    pending_length_ += length;
    if (pending_length_ >= 32) put_word();
  }
  void make_room() {
    if (size_ + kRoom > bytes_.size()) bytes_.resize(2 * bytes_.size());
  }
  void restart(std::size_t number) {
    flush();
    bytes_[size_++] = 0xff;
    bytes_[size_++] = 0xd0 + number % 8;
  }
  Bytes finish() && {
    flush();
    bytes_.resize(size_);
    return std::move(bytes_);
  }

 private:
  /// More than a block can take, with every byte stuffed and the bits that a run held back.
  static constexpr std::size_t kRoom = 2048;

  void put_word() {
    const auto word = static_cast<std::uint32_t>(pending_ >> (pending_length_ - 32));
    const bool may_hold_marker = (word & 0x80808080 & ~(word + 0x01010101)) != 0;
    if (may_hold_marker) return put_bytes();
    const std::array<std::uint8_t, 4> big_endian{
        static_cast<std::uint8_t>(word >> 24), static_cast<std::uint8_t>(word >> 16),
        static_cast<std::uint8_t>(word >> 8), static_cast<std::uint8_t>(word)};
    std::memcpy(&bytes_[size_], big_endian.data(), 4);
    size_ += 4;
    pending_length_ -= 32;
  }
  void put_bytes() {
    while (pending_length_ >= 8) {
      pending_length_ -= 8;
      const auto byte = static_cast<std::uint8_t>(pending_ >> pending_length_);
      bytes_[size_++] = byte;
      if (byte == 0xff) bytes_[size_++] = 0;
    }
  }
  void flush() {
    bits(padding_, 7);
    put_bytes();
    pending_length_ = 0;
  }

  std::span<const HuffmanCodes> codes_;
  unsigned padding_;
  Bytes bytes_;
  std::size_t size_ = 0;
  std::uint64_t pending_ = 0;
  unsigned pending_length_ = 0;
};

/// Annexes F.1.2 and G.1.2 of the standard. A sequential scan is a first pass over the whole band.
template <class Sink>
class ScanCoder {
 public:
  ScanCoder(const ScanJob& job, Sink& sink)
      : image_(job.image),
        scan_(job.scan),
        sink_(sink),
        longest_run_(job.joins_empty_blocks ? 0x7fff : 1) {}

  void run() {
    const std::size_t first = scan_.components.front().index;
    const CoefficientPlane& plane = image_.components[first];
    const FrameComponent mcu = mcu_shape(first);
    std::size_t done = 0;
    for (std::size_t row = 0; row * mcu.blocks_down < plane.block_rows(); ++row) {
      check_interrupt();
      for (std::size_t col = 0; col * mcu.blocks_across < plane.block_cols(); ++col, ++done) {
        if (scan_.restart_interval > 0 && done > 0 && done % scan_.restart_interval == 0) {
          end_run();
          sink_.restart(done / scan_.restart_interval - 1);
          last_dc_ = {};
        }
        code_mcu(row, col);
      }
    }
    end_run();
  }

 private:
  static constexpr unsigned kSixteenZeros = 0xf0;
  /// libjpeg ends a run of empty blocks once it holds back more bits than this.
  static constexpr std::size_t kMostHeldBits = 937;

  FrameComponent mcu_shape(std::size_t component) const {
    if (scan_.components.size() == 1) return {};
    return image_.container->layout.components[component];
  }

  const std::int16_t* block_at(std::size_t component, std::size_t row, std::size_t col) const {
    const CoefficientPlane& plane = image_.components[component];
    const std::size_t rows = plane.block_rows();
    const std::size_t cols = plane.block_cols();
    if (row < rows && col < cols) return &plane.coefficients[plane.block_offset(row, col)];
    const ComponentRecord& record = image_.container->components[component];
    const std::size_t padded = round_up(cols, mcu_shape(component).blocks_across);
    if (row >= rows) return &record.bottom_filler[((row - rows) * padded + col) * kBlockSize];
    return &record.right_filler[(row * (padded - cols) + col - cols) * kBlockSize];
  }

  void code_mcu(std::size_t row, std::size_t col) {
    for (const ScanComponent& part : scan_.components) {
      const FrameComponent mcu = mcu_shape(part.index);
      ac_table_ = part.ac_table;
      for (std::size_t y = 0; y < mcu.blocks_down; ++y) {
        for (std::size_t x = 0; x < mcu.blocks_across; ++x) {
          const std::int16_t* block =
              block_at(part.index, row * mcu.blocks_down + y, col * mcu.blocks_across + x);
          sink_.make_room();
          if (scan_.first == 0) code_dc(part, block[0] >> scan_.shift);
          if (scan_.last > 0) scan_.refines ? refine_band(block) : code_band(block);
        }
      }
    }
  }

  void code_value(std::size_t table, unsigned zeros, int value, unsigned longest) {
    const unsigned length = std::bit_width(static_cast<unsigned>(std::abs(value)));
    if (length > longest) throw_uncodable_coefficient();
    const unsigned extra = static_cast<unsigned>(value + (value >> 31)) & ((1U << length) - 1);
    sink_.symbol(table, zeros * 16 + length, extra, length);
  }

  void code_dc(const ScanComponent& part, int value) {
    if (scan_.refines) return sink_.bits(value & 1, 1);
    code_value(part.dc_table, 0, value - std::exchange(last_dc_[part.index], value), kDcStepBits);
  }

  /// Bit k is set where zigzag coefficient k is in the band and at least `least` in size.
  std::uint64_t band_mask(const std::int16_t* block, int least) const {
    std::uint64_t mask = 0;
    const int first = std::max(scan_.first, 1);
    const unsigned small = 2 * (least - 1);
#pragma GCC unroll 8
    for (int k = scan_.last; k >= first; --k) {
      mask += mask + (static_cast<unsigned>(block[kZigzag[k]] + least - 1) > small ? 1 : 0);
    }
    return mask << first;
  }

  void code_band(const std::int16_t* block) {
    const int shift = scan_.shift;
    std::uint64_t mask = band_mask(block, 1 << shift);
    if (mask != 0) end_run();
    int next = std::max(scan_.first, 1);
    for (; mask != 0; mask &= mask - 1) {
      const int k = std::countr_zero(mask);
      unsigned zeros = k - next;
      for (; zeros >= 16; zeros -= 16) sink_.symbol(ac_table_, kSixteenZeros, 0, 0);
      const int value = block[kZigzag[k]];
      const int towards_zero = (value >> 31) & ((1 << shift) - 1);
      code_value(ac_table_, zeros, (value + towards_zero) >> shift, kAcBits - shift);
      next = k + 1;
    }
    if (next <= scan_.last) extend_run();
  }

  void refine_band(const std::int16_t* block) {
    std::uint64_t mask = band_mask(block, 1 << scan_.shift);
    std::uint64_t fresh = mask & ~band_mask(block, 2 << scan_.shift);
    if (fresh != 0) end_run();
    unsigned zeros = 0;
    int next = scan_.first;
    for (; mask != 0; mask &= mask - 1) {
      const int k = std::countr_zero(mask);
      zeros += k - std::exchange(next, k + 1);
      for (; zeros >= 16 && fresh != 0; zeros -= 16) {
        sink_.symbol(ac_table_, kSixteenZeros, 0, 0);
        release_held_bits();
      }
      const int value = block[kZigzag[k]];
      if ((fresh >> k & 1) == 0) {
        held_bits_.push_back(std::abs(value) >> scan_.shift & 1);
        continue;
      }
      sink_.symbol(ac_table_, std::exchange(zeros, 0) * 16 + 1, value > 0 ? 1 : 0, 1);
      release_held_bits();
      fresh &= fresh - 1;
    }
    if (next <= scan_.last || zeros > 0 || !held_bits_.empty()) extend_run();
  }

  void extend_run() {
    if (++run_ == longest_run_ || held_bits_.size() > kMostHeldBits) end_run();
  }
  void end_run() {
    if (run_ == 0) return;
    const unsigned length = std::bit_width(run_) - 1;
    sink_.symbol(ac_table_, length * 16, run_ - (1U << length), length);
    run_ = 0;
    release_held_bits();
  }
  void release_held_bits() {
    for (const unsigned bit : held_bits_) sink_.bits(bit, 1);
    held_bits_.clear();
  }

  const Jpeg& image_;
  const JpegScan& scan_;
  Sink& sink_;
  unsigned longest_run_;
  unsigned run_ = 0;  ///< blocks whose band ends in coefficients that need no symbol
  std::size_t ac_table_ = 0;
  std::array<int, 4> last_dc_{};
  Bytes held_bits_;  ///< refinements, which follow the next symbol
};

}  // namespace

void count_scan_symbols(const ScanJob& job, std::span<SymbolCounts> counts) {
  SymbolCounter counter(counts);
  ScanCoder(job, counter).run();
}

Bytes encode_scan(const ScanJob& job, std::span<const HuffmanCodes> codes) {
  ScanBitWriter writer(codes, job.image.container->pads_with_zeros, job.scan.data.size() * 9 / 8);
  ScanCoder(job, writer).run();
  return std::move(writer).finish();
}

}  // namespace stegpool
