#include "stegpool/image/tiff_session.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

#include "stegpool/image/pixels_codecs.h"

namespace stegpool {
namespace {
TiffSession& session_of(thandle_t handle) { return *static_cast<TiffSession*>(handle); }
}  // namespace

void TiffSession::open(const char* mode) {
  const auto read = [](thandle_t handle, void* to, tmsize_t count) -> tmsize_t {
    TiffSession& self = session_of(handle);
    const ByteView rest = self.content().subspan(std::min(self.position_, self.content().size()));
    const std::size_t size = std::min<std::size_t>(count, rest.size());
    std::copy_n(rest.begin(), size, static_cast<std::uint8_t*>(to));
    self.position_ += size;
    return static_cast<tmsize_t>(size);
  };
  const auto write = [](thandle_t handle, void* from, tmsize_t count) {
    TiffSession& self = session_of(handle);
    self.edited_->resize(std::max(self.edited_->size(), self.position_ + count));
    std::memcpy(self.edited_->data() + self.position_, from, count);
    self.position_ += count;
    return count;
  };
  const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
    TiffSession& self = session_of(handle);
    if (whence != SEEK_SET) offset += whence == SEEK_END ? self.content().size() : self.position_;
    return self.position_ = offset;
  };
  const auto size = [](thandle_t handle) -> toff_t { return session_of(handle).content().size(); };
  const auto close = [](thandle_t) { return 0; };
  const auto record = [](TIFF*, void* handle, const char*, const char* format, va_list values) {
    std::array<char, 200> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    session_of(handle).message_ = text.data();
    return 1;
  };
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };

  TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
  TIFFOpenOptionsSetMaxSingleMemAlloc(options, 2 * kMaxFileBytes);
  TIFFOpenOptionsSetErrorHandlerExtR(options, record, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options, ignore, nullptr);
  tiff_ = TIFFClientOpenExt("TIFF", mode, this, read, write, seek, close, size, nullptr, nullptr,
                            options);
  TIFFOpenOptionsFree(options);
  require(tiff_ != nullptr);
}

void TiffSession::require(bool succeeded) const {
  if (!succeeded) throw_damaged("TIFF", message_);
}

}  // namespace stegpool
