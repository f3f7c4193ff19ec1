#include "core/data/gaps.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <stdexcept>

namespace sturdy {

ExpectedGaps expect_gaps(const Features& x, const Doubles& precision, const Doubles& weights,
                         const Runtime& runtime) {
  const Index width = x.columns;
  if (x.is_sparse() || size_of(precision) != width * width) {
    throw std::invalid_argument("The model of the missing values does not match the predictors.");
  }
  const Eigen::Map<const Eigen::MatrixXd> inverse(precision.data(), width, width);
  ExpectedGaps result{Doubles(x.values, x.values + x.cells()), Doubles(width * width)};
  Eigen::VectorXd known(width);
  Indices gaps;
  for (Index row = 0; row < x.rows; ++row) {
    runtime.check_interrupt();
    gaps.clear();
    for (Index k = 0; k < width; ++k) {
      const double cell = x.column(k)[row];
      if (std::isnan(cell)) gaps.push_back(k);
      known[k] = std::isnan(cell) ? 0 : cell;
    }
    const Index count = size_of(gaps);
    if (count == 0) continue;

    // The gaps' block of the precision is the inverse of their covariance given the rest.
    Eigen::MatrixXd block(count, count);
    Eigen::MatrixXd sides = Eigen::MatrixXd::Identity(count, weights.empty() ? 1 : count + 1);
    const Index last = sides.cols() - 1;
    for (Index b = 0; b < count; ++b) {
      for (Index a = 0; a < count; ++a) block(a, b) = inverse(gaps[a], gaps[b]);
      sides(b, last) = -inverse.col(gaps[b]).dot(known);
    }
    const Eigen::LLT<Eigen::MatrixXd> factor(block);
    if (factor.info() != Eigen::Success) {
      throw std::invalid_argument("The model of the missing values is damaged.");
    }
    factor.solveInPlace(sides);
    for (Index a = 0; a < count; ++a) {
      result.filled[gaps[a] * x.rows + row] = sides(a, last);
      for (Index b = 0; b < last; ++b) {
        result.uncertainty[gaps[b] * width + gaps[a]] += weights[row] * sides(a, b);
      }
    }
  }
  return result;
}

}  // namespace sturdy
