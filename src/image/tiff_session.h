#pragma once

#include <tiffio.h>

#include <string>

#include "stegpool/core/buffer.h"

namespace stegpool {

/// libtiff on a file in memory, with its messages kept for errors and not printed.
class TiffSession {
 public:
  explicit TiffSession(ByteView file) : view_(file) { open("r"); }
  /// Changes `*file` in place.
  explicit TiffSession(Bytes* file) : edited_(file) { open("r+"); }
  ~TiffSession() { TIFFClose(tiff_); }
  TiffSession(const TiffSession&) = delete;
  TiffSession& operator=(const TiffSession&) = delete;

  TIFF* get() const { return tiff_; }

  /// T is the type that libtiff documents for the tag.
  template <class T>
  T field(std::uint32_t tag) const {
    T value{};
    TIFFGetFieldDefaulted(tiff_, tag, &value);
    return value;
  }

  /// Throws libtiff's last message unless a call succeeded.
  void require(bool succeeded) const;

 private:
  void open(const char* mode);
  ByteView content() const { return edited_ != nullptr ? *edited_ : view_; }

  ByteView view_;
  Bytes* edited_ = nullptr;
  std::size_t position_ = 0;
  std::string message_ = "its data is not valid";
  TIFF* tiff_ = nullptr;
};

}  // namespace stegpool
