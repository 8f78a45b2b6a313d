#include <nlohmann/json.hpp>

#include "bindings.h"
#include "stegpool/core/error.h"
#include "stegpool/detect/sample_pairs.h"
#include "stegpool/image/decompress.h"
#include "stegpool/image/jpeg.h"
#include "stegpool/image/pixels_file.h"

namespace stegpool::python {
namespace {

void construct_plane(CoefficientPlane* place, const Array<const std::int16_t>& coefficients,
                     const Array<const std::uint16_t>& quant, std::size_t width,
                     std::size_t height) {
  require_pixel_count(width, height);
  CoefficientPlane plane{width, height};
  if (coefficients.ndim() != 4 || coefficients.shape(0) != plane.block_rows() ||
      coefficients.shape(1) != plane.block_cols() || coefficients.shape(2) != kBlockSide ||
      coefficients.shape(3) != kBlockSide) {
    throw UsageError("the coefficients of a {}x{} plane must have the shape ({}, {}, 8, 8)", width,
                     height, plane.block_rows(), plane.block_cols());
  }
  if (quant.size() != kBlockSize || std::ranges::count(span_of(quant), 0) > 0) {
    throw UsageError("a quantisation table has 8 by 8 steps of at least 1");
  }
  std::ranges::copy(span_of(quant), plane.quant.begin());
  plane.coefficients = copy_of(coefficients);
  new (place) CoefficientPlane(std::move(plane));
}

nb::object decompressed(const CoefficientPlane& plane, bool rounded) {
  Matrix<float> samples = released([&] {
    return decompress(plane, {0, 0, plane.block_rows(), plane.block_cols()}, 0,
                      rounded ? Decompression::kLibjpeg : Decompression::kExact);
  });
  const std::span<float> values = samples.values();
  const std::size_t rows = samples.rows();
  return numpy_over(std::move(samples), values.data(), values.size()).attr("reshape")(rows, -1);
}

// Python holds the coefficients, and this object the rest of the file.
nb::tuple jpeg_parts(Jpeg image) {
  nb::list planes;
  for (CoefficientPlane& plane : std::exchange(image.components, {})) {
    planes.append(plane_parts(std::move(plane)));
  }
  return nb::make_tuple(std::move(image), planes);
}

nb::bytes encoded_jpeg(const Jpeg* container, std::vector<CoefficientPlane> planes) {
  return to_bytes(released([&] {
    if (container == nullptr) return encode_new_jpeg(planes);
    return encode_jpeg({std::move(planes), container->container});
  }));
}

void bind_jpeg(nb::module_& module) {
  nb::class_<CoefficientPlane>(module, "Plane")
      .def("__init__", construct_plane)
      .def("size",
           [](const CoefficientPlane& plane) {
             const CoverSize size = cover_size(plane);
             return std::pair(size.elements, size.nonzero_ac);
           })
      .def("decompress", decompressed);
  const nb::class_<Jpeg> container(module, "JpegContainer");
  module.def("decode_jpeg", [](const nb::bytes& file) {
    return jpeg_parts(released([&] { return decode_jpeg(copy_of(file)); }));
  });
  module.def("encode_jpeg", encoded_jpeg, nb::arg().none(), nb::arg());
  module.def("read_luminance", [](const Path& path) {
    return plane_parts(
        released([&] { return naming_file(path, [&] { return read_luminance(path); }); }));
  });
}

void construct_pixels(Pixels* place, const Array<const std::uint16_t>& samples,
                      std::uint16_t max_value) {
  if (samples.ndim() != 3) throw UsageError("an image has the shape (rows, columns[, 3])");
  Pixels image{samples.shape(1), samples.shape(0), samples.shape(2), max_value, copy_of(samples)};
  require_consistent(image);
  new (place) Pixels(std::move(image));
}

nb::tuple pixel_parts(const Path& path) {
  Pixels image = released([&] { return naming_file(path, [&] { return read_pixels(path); }); });
  const nb::object samples = to_numpy(std::move(image.samples));
  return nb::make_tuple(samples.attr("reshape")(image.height, image.width, image.channels),
                        image.max_value);
}

Bytes encode_like(const Pixels& image, const Path& like) {
  return naming_file(like, [&] {
    PixelFile file = read_pixel_file(like);
    const std::uint16_t white = file.pixels.max_value;
    file.pixels = image;
    file.pixels.max_value = white;
    return encode_pixel_file(file);
  });
}

nb::dict sample_pairs_fields(const Pixels& image) {
  const SamplePairsEstimate estimate = released([&] { return sample_pairs(image); });
  return nb::cast<nb::dict>(to_python({{"rate", estimate.rate},
                                       {"standard_error", estimate.standard_error},
                                       {"score", estimate.score()},
                                       {"p_value", sample_pairs_p_value({&estimate, 1})},
                                       {"reason", estimate.obstacle}}));
}

void bind_pixels(nb::module_& module) {
  nb::class_<Pixels>(module, "Pixels")
      .def("__init__", construct_pixels)
      .def("encode",
           [](const Pixels& image, const std::optional<Path>& like) {
             return to_bytes(released(
                 [&] { return like ? encode_like(image, *like) : encode_new_png(image); }));
           })
      .def("sample_pairs", sample_pairs_fields);
  module.def("read_pixels", pixel_parts);
}

}  // namespace

nb::tuple plane_parts(CoefficientPlane plane) {
  return nb::make_tuple(to_numpy(std::move(plane.coefficients)),
                        to_numpy(std::vector(plane.quant.begin(), plane.quant.end())), plane.width,
                        plane.height);
}

void bind_images(nb::module_& module) {
  bind_jpeg(module);
  bind_pixels(module);
}

}  // namespace stegpool::python
