#pragma once

// stegpool._core mirrors the library. The package's Python files give it defaults and docstrings.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "stegpool/core/files.h"
#include "stegpool/core/json.h"
#include "stegpool/image/plane.h"

namespace stegpool::python {

namespace nb = nanobind;

void bind_runtime(nb::module_& module);
void bind_images(nb::module_& module);
void bind_embedding(nb::module_& module);
void bind_detection(nb::module_& module);
void bind_commands(nb::module_& module);

/// Runs `job` without the GIL, on at most `threads` threads (0 for the package's setting), and lets
/// Ctrl-C stop it.
void run_released(const std::function<void()>& job, std::size_t threads = 0);

template <class Job>
auto released(const Job& job, std::size_t threads = 0) {
  std::optional<decltype(job())> result;
  run_released([&] { result.emplace(job()); }, threads);
  return std::move(*result);
}

template <class T>
using Array = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<T> span_of(const Array<T>& array) {
  return {array.data(), array.size()};
}

template <class T>
Buffer<T> copy_of(const Array<const T>& array) {
  Buffer<T> copy(array.size());
  std::copy_n(array.data(), array.size(), copy.data());
  return copy;
}

/// A flat NumPy array over `values`, which belong to `owner`. Nothing is copied.
template <class Owner, class T>
nb::object numpy_over(Owner owner, T* values, std::size_t count) {
  const nb::capsule keeper(new Owner(std::move(owner)),
                           [](void* kept) noexcept { delete static_cast<Owner*>(kept); });
  return nb::ndarray<nb::numpy, T>(values, {count}, keeper).cast();
}

template <class Vector>
nb::object to_numpy(Vector values) {
  auto* const start = values.data();
  const std::size_t count = values.size();
  return numpy_over(std::move(values), start, count);
}

inline ByteView view_of(const nb::bytes& bytes) {
  return {static_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}
inline Bytes copy_of(const nb::bytes& bytes) {
  return {view_of(bytes).begin(), view_of(bytes).end()};
}
inline nb::bytes to_bytes(ByteView bytes) { return nb::bytes(bytes.data(), bytes.size()); }

/// The coefficients, the table, the width and the height.
nb::tuple plane_parts(CoefficientPlane plane);

/// Decoded as file names are, so that a name that is not UTF-8 can be opened again.
nb::object to_text(std::string_view text);
nb::object to_python(const Json& value);

}  // namespace stegpool::python
