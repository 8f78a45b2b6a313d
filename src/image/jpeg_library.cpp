#include "stegpool/image/jpeg_library.h"

#include <algorithm>
#include <numeric>

#include "stegpool/core/error.h"
#include "stegpool/image/jpeg_session.h"

namespace stegpool {
namespace {

class CoefficientReader : public LibjpegReader {
 public:
  CoefficientReader(ByteView file, const JpegLayout& layout) : LibjpegReader(file, layout) {
    arrays_ = jpeg_read_coefficients(this);
  }

  CoefficientPlane plane(std::size_t index) {
    const jpeg_component_info& info = comp_info[index];
    if (info.quant_table == nullptr) throw Error("the JPEG is damaged: a component has no data");
    CoefficientPlane result{info.downsampled_width, info.downsampled_height};
    std::ranges::copy(info.quant_table->quantval, result.quant.begin());
    if (std::ranges::count(result.quant, 0) > 0) {
      throw Error("the JPEG is damaged: a quantisation step is zero");
    }
    result.coefficients = blocks(index, 0, result.block_rows(), 0, result.block_cols());
    return result;
  }

  ComponentRecord record(std::size_t index, const CoefficientPlane& plane) {
    const std::size_t rows = round_up(plane.block_rows(), comp_info[index].v_samp_factor);
    const std::size_t cols = round_up(plane.block_cols(), comp_info[index].h_samp_factor);
    return {plane.width,
            plane.height,
            plane.quant,
            coefficient_digest(plane),
            blocks(index, 0, plane.block_rows(), plane.block_cols(), cols),
            blocks(index, plane.block_rows(), rows, 0, cols)};
  }

 private:
  Buffer<std::int16_t> blocks(std::size_t index, std::size_t top, std::size_t bottom,
                              std::size_t left, std::size_t right) {
    const std::size_t stride = (right - left) * kBlockSize;
    Buffer<std::int16_t> result((bottom - top) * stride);
    for (std::size_t row = top; row < bottom; ++row) {
      std::copy_n(block_row(arrays_[index], row, false) + left * kBlockSize, stride,
                  result.data() + (row - top) * stride);
    }
    return result;
  }

  jvirt_barray_ptr* arrays_ = nullptr;
};

class CoefficientWriter : public LibjpegWriter {
 public:
  Bytes write(std::span<const CoefficientPlane> planes) {
    std::vector<jvirt_barray_ptr> arrays;
    for (std::size_t c = 0; c < planes.size(); ++c) {
      const jpeg_component_info& info = comp_info[c];
      arrays.push_back(mem->request_virt_barray(
          common(), JPOOL_IMAGE, TRUE, round_up(planes[c].block_cols(), info.h_samp_factor),
          round_up(planes[c].block_rows(), info.v_samp_factor), info.v_samp_factor));
    }
    jpeg_write_coefficients(this, arrays.data());
    for (std::size_t c = 0; c < planes.size(); ++c) {
      const CoefficientPlane& plane = planes[c];
      for (std::size_t row = 0; row < plane.block_rows(); ++row) {
        std::copy_n(&plane.coefficients[plane.block_offset(row, 0)],
                    plane.block_cols() * kBlockSize, block_row(arrays[c], row, true));
      }
    }
    return finish();
  }
};

jpeg_scan_info libjpeg_scan(const JpegScan& scan) {
  jpeg_scan_info info{.comps_in_scan = static_cast<int>(scan.components.size()),
                      .Ss = scan.first,
                      .Se = scan.last,
                      .Ah = scan.refines ? scan.shift + 1 : 0,
                      .Al = scan.shift};
  std::ranges::transform(scan.components, info.component_index,
                         [](const ScanComponent& part) { return static_cast<int>(part.index); });
  return info;
}

}  // namespace

std::vector<CoefficientPlane> decode_components(ByteView file, const JpegLayout& layout,
                                                std::size_t count,
                                                std::vector<ComponentRecord>* records) {
  CoefficientReader reader(file, layout);
  std::vector<CoefficientPlane> planes;
  for (std::size_t c = 0; c < count; ++c) {
    planes.push_back(reader.plane(c));
    if (records != nullptr) records->push_back(reader.record(c, planes.back()));
  }
  return planes;
}

Bytes compress_baseline(const JpegLayout& frame, std::span<const CoefficientPlane> components) {
  CoefficientWriter writer;
  writer.image_width = frame.width;
  writer.image_height = frame.height;
  writer.input_components = static_cast<int>(components.size());
  writer.in_color_space = components.size() == 1   ? JCS_GRAYSCALE
                          : components.size() == 3 ? JCS_YCbCr
                                                   : JCS_CMYK;
  jpeg_set_defaults(&writer);
  for (std::size_t c = 0; c < components.size(); ++c) {
    jpeg_component_info& info = writer.comp_info[c];
    info.h_samp_factor = static_cast<int>(frame.components[c].blocks_across);
    info.v_samp_factor = static_cast<int>(frame.components[c].blocks_down);
    const bool shares_table = c > 1 && components[c].quant == components[1].quant;
    info.quant_tbl_no = shares_table ? 1 : static_cast<int>(c);
    JQUANT_TBL*& table = writer.quant_tbl_ptrs[info.quant_tbl_no];
    table = jpeg_alloc_quant_table(writer.common());
    std::ranges::copy(components[c].quant, table->quantval);
  }
  return writer.write(components);
}

Bytes compress_arithmetic(const JpegContainer& original,
                          std::span<const CoefficientPlane> components) {
  CoefficientReader reader(original.file, original.layout);
  CoefficientWriter writer;
  jpeg_copy_critical_parameters(&reader, &writer);
  writer.arith_code = TRUE;
  writer.restart_interval = reader.restart_interval;
  std::ranges::copy(reader.arith_dc_L, writer.arith_dc_L);
  std::ranges::copy(reader.arith_dc_U, writer.arith_dc_U);
  std::ranges::copy(reader.arith_ac_K, writer.arith_ac_K);
  std::vector<jpeg_scan_info> script;
  for (const JpegScan& scan : original.layout.scans) {
    script.push_back(libjpeg_scan(scan));
    for (const ScanComponent& part : scan.components) {
      jpeg_component_info& info = writer.comp_info[part.index];
      if (scan.first == 0 && !scan.refines) {
        info.dc_tbl_no = original.layout.tables[part.dc_table].slot;
      }
      if (scan.last > 0) info.ac_tbl_no = original.layout.tables[part.ac_table].slot;
    }
  }
  writer.scan_info = script.data();
  writer.num_scans = static_cast<int>(script.size());
  return writer.write(components);
}

Bytes standard_huffman_table(bool is_ac, bool is_chroma) {
  CoefficientWriter writer;
  writer.in_color_space = JCS_GRAYSCALE;
  jpeg_set_defaults(&writer);
  const JHUFF_TBL& table =
      *(is_ac ? writer.ac_huff_tbl_ptrs : writer.dc_huff_tbl_ptrs)[is_chroma ? 1 : 0];
  Bytes bytes(16 + std::accumulate(table.bits + 1, table.bits + 17, std::size_t{0}));
  std::copy_n(table.bits + 1, 16, bytes.begin());
  std::copy_n(table.huffval, bytes.size() - 16, bytes.begin() + 16);
  return bytes;
}

}  // namespace stegpool
