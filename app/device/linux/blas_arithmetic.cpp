#include "app/device/linux/blas_arithmetic.h"

#include <Eigen/Core>
#include <utility>

#include <cstring>
#include "app/base/parallel.h"

namespace gridlens {
namespace {

using runtime::Blas;
using Vector = Eigen::Map<Eigen::VectorXd>;
using Dense = Eigen::Map<Eigen::MatrixXd>;

Vector vectorOf(BlasMatrix& matrix) { return {matrix.values.data(), std::ssize(matrix.values)}; }

Dense denseOf(BlasMatrix& matrix) {
  if (std::exchange(matrix.isTransposed, false)) {
    std::vector<double> turned(matrix.values.size());
    Dense(turned.data(), matrix.columns, matrix.rows) =
        Dense(matrix.values.data(), matrix.rows, matrix.columns).transpose();
    matrix.values = std::move(turned);
    std::swap(matrix.rows, matrix.columns);
  }
  return {matrix.values.data(), matrix.rows, matrix.columns};
}

// Calls visit(number, first row, elements) for each stored column.
template <class Visit>
void forEachColumn(BlasMatrix& matrix, bool backwards, Visit visit) {
  Count at = backwards ? std::ssize(matrix.values) : 0;
  for (Count i = 0; i < matrix.usedColumns(); ++i) {
    const Count number = backwards ? matrix.usedColumns() - 1 - i : i;
    const BlasMatrix::Column column = matrix.column(number);
    if (backwards) at -= column.size;
    visit(number, column.size > 0 ? column.first : 0, Vector(matrix.values.data() + at, column.size));
    if (!backwards) at += column.size;
  }
}

bool haveSameBits(const std::vector<double>& first, const std::vector<double>& second) {
  return first.size() == second.size() && std::memcmp(first.data(), second.data(), first.size() * sizeof(double)) == 0;
}

void addProduct(BlasValues& values, const std::function<bool()>& mustStop) {
  constexpr Count kPanel = 128;
  const Dense a = denseOf(values.a);
  const Dense b = denseOf(values.b);
  Dense c = denseOf(values.c);
  LastProduct& last = values.last;
  if (last.rows != a.rows() || !haveSameBits(last.a, values.a.values) || !haveSameBits(last.b, values.b.values)) {
    last = {.product = std::vector<double>(c.size())};
    Dense product(last.product.data(), c.rows(), c.cols());
    parallelFor(ceilDivide(c.cols(), kPanel), 1, [&](Count panel, Count end) {
      for (; panel < end && !mustStop(); ++panel) {
        const Count width = std::min<Count>(kPanel, c.cols() - panel * kPanel);
        product.middleCols(panel * kPanel, width).noalias() = a * b.middleCols(panel * kPanel, width);
      }
    });
    last = {values.a.values, values.b.values, std::move(last.product), mustStop() ? 0 : a.rows()};
  }
  c += values.alpha * Dense(last.product.data(), c.rows(), c.cols());
}

void addVectorProduct(BlasMatrix& a, const Eigen::VectorXd& x, Vector y) {
  forEachColumn(a, false, [&](Count j, Count first, Vector column) {
    // Both halves of a symmetric matrix have the diagonal.
    if (a.isSymmetric) column[j - first] /= 2;
    if (a.isSymmetric || !a.isTransposed) y.segment(first, column.size()) += column * x[j];
    if (a.isSymmetric || a.isTransposed) y[j] += column.dot(x.segment(first, column.size()));
  });
}

void solveTriangle(BlasMatrix& a, Vector x) {
  const bool isUpper = a.below == 0;
  forEachColumn(a, isUpper != a.isTransposed, [&](Count j, Count first, const Vector& column) {
    const double diagonal = a.hasUnitDiagonal ? 1 : column[j - first];
    const Count skipped = isUpper || a.hasUnitDiagonal ? 0 : 1;
    const auto rest = column.segment(skipped, column.size() - (a.hasUnitDiagonal ? 0 : 1));
    auto others = x.segment(first + skipped, rest.size());
    if (a.isTransposed) x[j] -= rest.dot(others);
    x[j] /= diagonal;
    if (!a.isTransposed) others -= rest * x[j];
  });
}

void addOuterProduct(BlasMatrix& c, double alpha, const Vector& x, const Vector& y) {
  forEachColumn(c, false, [&](Count j, Count first, Vector column) {
    column += x.segment(first, column.size()) * (alpha * y[j]);
  });
}

double numberFrom(Blas::Operation operation, const Vector& x, const Vector& y) {
  if (x.size() == 0) return 0;
  if (operation == Blas::dot) return x.dot(y);
  if (operation == Blas::norm) return x.hypotNorm();
  if (operation == Blas::sumOfSizes) return x.lpNorm<1>();
  const auto isSmaller = [](double first, double second) { return std::abs(first) < std::abs(second); };
  const double* const end = x.data() + x.size();
  const double* const found = operation == Blas::largest ? std::max_element(x.data(), end, isSmaller)
                                                         : std::min_element(x.data(), end, isSmaller);
  return static_cast<double>(found - x.data() + 1);
}

}  // namespace

void calculateBlas(Blas::Operation operation, BlasValues& values, const std::function<bool()>& mustStop) {
  const double alpha = values.alpha;
  const double beta = values.beta;
  const Vector a = vectorOf(values.a);
  Vector b = vectorOf(values.b);
  Vector c = vectorOf(values.c);
  switch (operation) {
    case Blas::product:
      c *= beta;
      if (alpha != 0 && a.size() > 0) addProduct(values, mustStop);
      return;
    case Blas::sum:
      if (alpha != 0) denseOf(values.c) += alpha * denseOf(values.a);
      if (beta != 0) denseOf(values.c) += beta * denseOf(values.b);
      return;
    case Blas::vectorProduct:
      c *= beta;
      if (alpha != 0) addVectorProduct(values.a, alpha * b, c);
      return;
    case Blas::multiply: {
      const Eigen::VectorXd x = c;
      if (!values.a.hasUnitDiagonal) c.setZero();
      return addVectorProduct(values.a, x, c);
    }
    case Blas::solve: return solveTriangle(values.a, c);
    case Blas::updateTwice: addOuterProduct(values.c, alpha, b, a); [[fallthrough]];
    case Blas::update: return addOuterProduct(values.c, alpha, a, b);
    case Blas::addScaled: c += alpha * a; return;
    case Blas::scale: c *= alpha; return;
    case Blas::copy: c = a; return;
    case Blas::swap: return values.b.values.swap(values.c.values);
    case Blas::rotate: {
      const Eigen::VectorXd x = b;
      b = alpha * x + beta * c;
      c = alpha * c - beta * x;
      return;
    }
    default: values.c.values = {numberFrom(operation, a, b)};
  }
}

}  // namespace gridlens
