#include "app/device/linux/blas_shapes.h"

#include <utility>

namespace gridlens {
namespace {

using runtime::Blas;
using runtime::BlasOperand;

std::pair<int, int> sizesInUse(const BlasOperand& matrix) {
  return matrix.isTransposed ? std::pair(matrix.columns, matrix.rows) : std::pair(matrix.rows, matrix.columns);
}

bool isAbsent(const BlasOperand& operand) { return operand.storage == BlasOperand::absent; }

bool hasAllDiagonals(const BlasOperand& operand) {
  return operand.below == BlasOperand::kAll && operand.above == BlasOperand::kAll && !operand.hasUnitDiagonal &&
         !operand.isSymmetric;
}

bool isVectorOf(const BlasOperand& operand, int length) {
  return operand.storage == BlasOperand::vector && hasAllDiagonals(operand) && operand.rows == 1 &&
         operand.columns == length;
}

bool isMatrixOf(const BlasOperand& operand, int rows, int columns) {
  return operand.storage == BlasOperand::full && hasAllDiagonals(operand) &&
         sizesInUse(operand) == std::pair(rows, columns);
}

bool isTriangle(const BlasOperand& operand) {
  if (operand.rows != operand.columns || (operand.below != 0 && operand.above != 0)) return false;
  if (operand.storage == BlasOperand::band) return true;
  return (operand.storage == BlasOperand::full || operand.storage == BlasOperand::packed) &&
         (operand.below == BlasOperand::kAll || operand.above == BlasOperand::kAll);
}

}  // namespace

bool operandsFit(const Blas& command) {
  const BlasOperand &a = command.a, &b = command.b, &c = command.c;
  const auto [rows, columns] = sizesInUse(a);
  const bool givesMatrix = isMatrixOf(c, c.rows, c.columns) && !c.isTransposed;
  const bool givesVector = isVectorOf(c, c.columns);
  const bool givesNumber = isVectorOf(a, a.columns) && (command.answersHost ? isAbsent(c) : isVectorOf(c, 1));
  switch (command.operation) {
    case Blas::product: return givesMatrix && isMatrixOf(a, c.rows, columns) && isMatrixOf(b, columns, c.columns);
    case Blas::sum:
      return givesMatrix && isMatrixOf(a, c.rows, c.columns) &&
             (isMatrixOf(b, c.rows, c.columns) || (isAbsent(b) && !command.beta.isOnDevice && command.beta.value == 0));
    case Blas::vectorProduct:
      return (a.isSymmetric ? isTriangle(a) : a.storage == BlasOperand::band || isMatrixOf(a, rows, columns)) &&
             !a.hasUnitDiagonal && isVectorOf(b, columns) && isVectorOf(c, rows);
    case Blas::multiply:
    case Blas::solve: return isTriangle(a) && !a.isSymmetric && isAbsent(b) && isVectorOf(c, rows);
    case Blas::update:
    case Blas::updateTwice:
      return (isTriangle(c) || (givesMatrix && command.operation == Blas::update)) && !c.hasUnitDiagonal &&
             isVectorOf(a, c.rows) && isVectorOf(b, c.columns);
    case Blas::addScaled:
    case Blas::copy: return givesVector && isVectorOf(a, c.columns) && isAbsent(b);
    case Blas::scale: return givesVector && isAbsent(a) && isAbsent(b);
    case Blas::swap:
    case Blas::rotate: return givesVector && isAbsent(a) && isVectorOf(b, c.columns);
    case Blas::dot: return givesNumber && isVectorOf(b, a.columns);
    case Blas::norm:
    case Blas::sumOfSizes:
    case Blas::largest:
    case Blas::smallest: return givesNumber && isAbsent(b);
  }
  return false;
}

}  // namespace gridlens
