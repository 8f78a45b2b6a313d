#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace stegpool {

/// A rectangle of an image, in samples or in blocks.
struct Tile {
  std::size_t top = 0;
  std::size_t left = 0;
  std::size_t rows = 0;
  std::size_t cols = 0;
};

/// Covers `rows` by `cols` with tiles of at most the given size, row by row.
inline std::vector<Tile> tiles_of(std::size_t rows, std::size_t cols, std::size_t tile_rows,
                                  std::size_t tile_cols) {
  std::vector<Tile> tiles;
  for (std::size_t top = 0; top < rows; top += tile_rows) {
    for (std::size_t left = 0; left < cols; left += tile_cols) {
      tiles.push_back(
          {top, left, std::min(tile_rows, rows - top), std::min(tile_cols, cols - left)});
    }
  }
  return tiles;
}

}  // namespace stegpool
