#pragma once

// libjpeg's structures with this project's errors, memory and interrupts.

#include <algorithm>
#include <cstdio>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>
//
#include <jerror.h>

#include "stegpool/core/error.h"
#include "stegpool/core/interrupt.h"
#include "stegpool/image/jpeg_layout.h"

namespace stegpool {

/// libjpeg's callbacks throw: its frames own nothing that jpeg_destroy does not free.
template <class Codec>
struct LibjpegSession : Codec {
  jpeg_error_mgr errors{};
  jpeg_progress_mgr monitor{};

  LibjpegSession() : Codec{} {
    this->err = jpeg_std_error(&errors);
    errors.error_exit = &fail;
    errors.emit_message = [](j_common_ptr, int) {};
    monitor.progress_monitor = [](j_common_ptr) { check_interrupt(); };
    if constexpr (std::is_same_v<Codec, jpeg_compress_struct>) {
      jpeg_create_compress(this);
    } else {
      jpeg_create_decompress(this);
    }
    this->progress = &monitor;
  }
  ~LibjpegSession() { jpeg_destroy(common()); }
  LibjpegSession(const LibjpegSession&) = delete;
  LibjpegSession& operator=(const LibjpegSession&) = delete;

  j_common_ptr common() { return reinterpret_cast<j_common_ptr>(static_cast<Codec*>(this)); }

  std::int16_t* block_row(jvirt_barray_ptr array, std::size_t row, bool writable) {
    return this->mem->access_virt_barray(common(), array, row, 1, writable)[0][0];
  }

  [[noreturn]] static void fail(j_common_ptr codec) {
    std::array<char, JMSG_LENGTH_MAX> cause{};
    codec->err->format_message(codec, cause.data());
    if (codec->is_decompressor == 0) throw Error("cannot write the JPEG ({})", cause.data());
    throw Error("the JPEG is damaged ({}): use another copy", cause.data());
  }
};

/// Reads the header at once, and treats warnings of damage as errors.
class LibjpegReader : public LibjpegSession<jpeg_decompress_struct> {
 public:
  LibjpegReader(ByteView file, const JpegLayout& layout) : file_(file), layout_(layout) {
    errors.emit_message = [](j_common_ptr codec, int level) {
      auto* reader = static_cast<LibjpegReader*>(reinterpret_cast<j_decompress_ptr>(codec));
      if (level < 0 && !reader->warning_is_harmless()) fail(codec);
    };
    jpeg_mem_src(this, file.data(), layout.end);
    jpeg_read_header(this, TRUE);
  }

 private:
  bool warning_is_harmless() const {
    const int code = errors.msg_code;
    return code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL ||
           (code == JWRN_EXTRANEOUS_DATA && is_padding(errors.msg_parm.i[0]));
  }

  /// Cameras leave a few bytes, or a run of zeros, after a scan's last block. More than that means
  /// that damage made the decoder finish early.
  bool is_padding(std::size_t skipped) const {
    constexpr std::size_t kFewBytes = 16;
    if (skipped <= kFewBytes || input_scan_number == 0) return true;
    const std::size_t end = src->next_input_byte - file_.data() - 2;
    const ByteRange scan = layout_.scans.at(input_scan_number - 1).data;
    if (end - skipped > scan.end) return true;
    const ByteView rest = file_.subspan(end - skipped + kFewBytes, skipped - kFewBytes);
    return std::ranges::all_of(rest, [](std::uint8_t byte) { return byte == 0 || byte == 0xff; });
  }

  ByteView file_;
  const JpegLayout& layout_;
};

class LibjpegWriter : public LibjpegSession<jpeg_compress_struct> {
 public:
  LibjpegWriter() {
    sink_.init_destination = [](j_compress_ptr codec) { self(codec).grow(); };
    sink_.empty_output_buffer = [](j_compress_ptr codec) { return self(codec).grow(); };
    sink_.term_destination = [](j_compress_ptr) {};
    dest = &sink_;
  }

  Bytes finish() {
    jpeg_finish_compress(this);
    output_.resize(output_.size() - sink_.free_in_buffer);
    return std::move(output_);
  }

 private:
  static LibjpegWriter& self(j_compress_ptr codec) { return *static_cast<LibjpegWriter*>(codec); }
  boolean grow() {
    const std::size_t used = output_.size();
    output_.resize(2 * used + 4096);
    sink_.next_output_byte = &output_[used];
    sink_.free_in_buffer = output_.size() - used;
    return TRUE;
  }

  jpeg_destination_mgr sink_{};
  Bytes output_;
};

}  // namespace stegpool
