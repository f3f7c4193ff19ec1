#include "core/data/compressed_rows.h"

#include <algorithm>
#include <numeric>

namespace sturdy {
namespace {

// Turns the rows' lengths, held one place late, into their starts.
void allocate(CompressedRows& matrix) {
  std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
  matrix.columns.reserve(matrix.cells() + 1);
  matrix.values.reserve(matrix.cells() + 1);
}

// Calls visit(row, value - origin) wherever that may differ from 0.
template <typename Visit>
void for_shifted(const Features& x, Index k, double origin, Index first, Index end,
                 const Visit& visit) {
  Index next = first;
  x.for_entries(k, first, end, [&](Index row, double value) {
    for (; origin != 0 && next < row; ++next) visit(next, -origin);
    next = row + 1;
    if (value != origin) visit(row, value - origin);
  });
  for (; origin != 0 && next < end; ++next) visit(next, -origin);
}

}  // namespace

CompressedRows CompressedRows::subset(const Indices& rows) const {
  CompressedRows picked{width, Indices(rows.size() + 1), {}, {}};
  for (Index i = 0; i < size_of(rows); ++i) {
    picked.starts[i + 1] = starts[rows[i] + 1] - starts[rows[i]];
  }
  allocate(picked);
  for (Index i = 0; i < size_of(rows); ++i) {
    const Index length = picked.starts[i + 1] - picked.starts[i];
    std::copy_n(&columns[starts[rows[i]]], length, &picked.columns[picked.starts[i]]);
    std::copy_n(&values[starts[rows[i]]], length, &picked.values[picked.starts[i]]);
  }
  return picked;
}

CompressedRows CompressedRows::transposed(const Indices& rows) const {
  CompressedRows turned{size_of(rows), Indices(width + 1), {}, {}};
  for (const Index row : rows) for_entries(row, [&](Index k, double) { ++turned.starts[k + 1]; });
  allocate(turned);
  Indices next = turned.starts;
  for (Index i = 0; i < size_of(rows); ++i) {
    for_entries(rows[i], [&](Index k, double value) {
      turned.columns[next[k]] = static_cast<int>(i);
      turned.values[next[k]++] = value;
    });
  }
  return turned;
}

CompressedRows compress_rows(const Features& x, const Indices& columns, const Doubles& origin,
                             double stretch, const Runtime& runtime) {
  // A band's rows stay in cache while they fill, but each band searches every column.
  constexpr Index kBandRows = 4096;
  constexpr Index kCellsPerSearch = 10;
  const Index width = size_of(columns);
  const Index bands = 1 + std::min(x.rows / kBandRows, x.cells() / (kCellsPerSearch * (width + 1)));
  const auto for_cells = [&](Index count, const auto& visit) {
    runtime.parallel_for(count, 20 * static_cast<double>(x.cells()), [&](Index band) {
      for (Index j = 0; j < width; ++j) {
        const double factor = stretch / x.scale[columns[j]];
        for_shifted(x, columns[j], origin[j], band * x.rows / count, (band + 1) * x.rows / count,
                    [&](Index row, double value) { visit(row, j, factor * value); });
      }
    });
  };

  CompressedRows matrix{width, Indices(x.rows + 1), {}, {}};
  for_cells(std::min<Index>(bands, 2), [&](Index row, Index, double) { ++matrix.starts[row + 1]; });
  allocate(matrix);
  Indices next = matrix.starts;
  for_cells(bands, [&](Index row, Index j, double value) {
    const Index at = next[row]++;
    matrix.columns[at] = static_cast<int>(j);
    matrix.values[at] = value;
  });
  return matrix;
}

}  // namespace sturdy
