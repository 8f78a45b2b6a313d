#include "stegpool/core/safetensors.h"

#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

#include "stegpool/core/error.h"
#include "stegpool/core/json.h"
#include "stegpool/core/npy.h"

namespace stegpool {
namespace {

constexpr const char* kMetadataKey = "__metadata__";

std::size_t element_bytes(const std::string& type) {
  if (type.ends_with("64")) return 8;
  if (type.ends_with("32")) return 4;
  return type.ends_with("16") ? 2 : 1;
}

}  // namespace

TensorFile TensorFile::parse(ByteView file) {
  std::uint64_t header_size = 0;
  if (file.size() >= sizeof header_size) std::memcpy(&header_size, file.data(), sizeof header_size);
  if (header_size == 0 || header_size > file.size() - sizeof header_size) {
    throw Error("not a safetensors file, or one that is cut short");
  }
  const Json header = parse_json_object(text_of(file.subspan(sizeof header_size, header_size)),
                                        "the safetensors header");
  const ByteView data = file.subspan(sizeof header_size + header_size);
  TensorFile parsed;
  std::size_t unclaimed = data.size();
  try {
    for (const auto& item : header.items()) {
      const Json& entry = item.value();
      if (item.key() == kMetadataKey) {
        entry.get_to(parsed.text_);
        continue;
      }
      const auto [begin, end] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
      if (begin > end || end > data.size() || end - begin > unclaimed) {
        throw Error("the file is cut short, in the array '{}'", item.key());
      }
      unclaimed -= end - begin;
      parsed.put_bytes(item.key(), entry.at("dtype").get<std::string>(),
                       entry.at("shape").get<Shape>(), data.subspan(begin, end - begin));
    }
  } catch (const Json::exception& error) {
    throw Error("the safetensors header is damaged: {}", error.what());
  }
  return parsed;
}

Bytes TensorFile::serialise() const {
  Json header = {{kMetadataKey, text_}};
  Bytes data;
  // Widest first, which keeps every array aligned.
  for (const std::size_t width : {8, 4, 2, 1}) {
    for (const auto& [name, stored] : tensors_) {
      if (element_bytes(stored.type) != width) continue;
      header[name] = {{"dtype", stored.type},
                      {"shape", stored.shape},
                      {"data_offsets", {data.size(), data.size() + stored.bytes.size()}}};
      data.insert(data.end(), stored.bytes.begin(), stored.bytes.end());
    }
  }
  std::string start = std::string(sizeof(std::uint64_t), '\0') + json_text(header);
  start.resize(round_up(start.size(), 8), ' ');
  const std::uint64_t header_size = start.size() - sizeof header_size;
  std::memcpy(start.data(), &header_size, sizeof header_size);
  data.insert(data.begin(), start.begin(), start.end());
  return data;
}

const std::string& TensorFile::text(const std::string& key) const {
  const auto found = text_.find(key);
  if (found == text_.end()) throw Error("the file lacks the entry '{}'", key);
  return found->second;
}

void TensorFile::set_format(std::string_view format, int version) {
  set_text("format", std::string(format));
  set_text("format_version", std::to_string(version));
}

int TensorFile::require_format(std::string_view format, int newest) const {
  if (!text_.contains("format")) throw Error("not a {} file", format);
  if (text("format") != format) throw Error("a {} file, not a {} file", text("format"), format);
  const std::string& written = text("format_version");
  int version = 0;
  std::from_chars(written.data(), written.data() + written.size(), version);
  if (version < 1 || version > newest) {
    throw Error(
        "the file has version {} of the {} format, and this release reads up to {}; upgrade",
        written, format, newest);
  }
  return version;
}

const TensorFile::Tensor& TensorFile::tensor(const std::string& name) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) throw Error("the file lacks the array '{}'", name);
  return found->second;
}

void TensorFile::put_bytes(const std::string& name, std::string type, Shape shape, ByteView bytes) {
  if (element_count(shape) * element_bytes(type) != bytes.size()) {
    throw Error("the length of the array '{}' does not match its shape", name);
  }
  tensors_[name] = {std::move(type), std::move(shape), Bytes(bytes.begin(), bytes.end())};
}

ByteView TensorFile::get_bytes(const std::string& name, std::string_view type) const {
  const Tensor& found = tensor(name);
  if (found.type != type) throw Error("the array '{}' is {}, not {}", name, found.type, type);
  return found.bytes;
}

}  // namespace stegpool
