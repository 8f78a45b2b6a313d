#include "stegpool/core/npy.h"

#include <bit>
#include <charconv>
#include <cstring>

#include "stegpool/core/error.h"
#include "stegpool/core/files.h"

namespace stegpool {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kNpyMagic("\x93NUMPY\x01\x00", 8);
constexpr std::size_t kNpyPrefix = kNpyMagic.size() + 2;
constexpr std::string_view kNpyLayout = "{'descr': '<f4', 'fortran_order': False, 'shape': (";

std::vector<std::size_t> parse_npy_shape(std::string_view text) {
  std::vector<std::size_t> shape;
  while (!text.starts_with(')')) {
    const auto [rest, failure] =
        std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
    if (failure != std::errc()) throw Error("the .npy header has no valid shape");
    text.remove_prefix(rest - text.data());
    while (text.starts_with(',') || text.starts_with(' ')) text.remove_prefix(1);
  }
  return shape;
}

}  // namespace

std::size_t element_count(std::span<const std::size_t> shape) {
  std::size_t count = 1;
  for (const std::size_t extent : shape) {
    if (__builtin_mul_overflow(count, extent, &count) || count > (std::size_t{1} << 56)) {
      throw Error("an array's shape is too large");
    }
  }
  return count;
}

std::string npy_header(std::span<const std::size_t> shape) {
  std::string text(kNpyLayout);
  for (const std::size_t extent : shape) text += fmt::format("{},", extent);
  text += ")}";
  text.resize(round_up(kNpyPrefix + text.size() + 1, 64) - kNpyPrefix - 1, ' ');
  text += '\n';
  return std::string(kNpyMagic) + static_cast<char>(text.size()) +
         static_cast<char>(text.size() >> 8) + text;
}

NpyArray parse_npy(ByteView file) {
  if (file.size() < kNpyPrefix || !text_of(file).starts_with(kNpyMagic)) {
    throw Error("not a .npy file of version 1");
  }
  const std::size_t header_size = file[kNpyPrefix - 2] + std::size_t{256} * file[kNpyPrefix - 1];
  const std::string_view header = text_of(file).substr(kNpyPrefix, header_size);
  if (!header.starts_with(kNpyLayout)) {
    throw Error("the array is not float32 in C order; save it as ascontiguousarray(a, 'float32')");
  }
  NpyArray array{.shape = parse_npy_shape(header.substr(kNpyLayout.size()))};
  const ByteView data = file.subspan(kNpyPrefix + header.size());
  if (data.size() != element_count(array.shape) * sizeof(float)) {
    throw Error("the .npy file's length does not match its shape");
  }
  array.values.resize(data.size() / sizeof(float));
  if (!data.empty()) std::memcpy(array.values.data(), data.data(), data.size());
  return array;
}

}  // namespace stegpool
