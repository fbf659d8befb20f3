#include "app/device/linux/blas_checks.h"

#include "app/base/text.h"
#include "app/device/linux/blas_shapes.h"

namespace gridlens {
namespace {

using runtime::Blas;
using runtime::BlasOperand;

[[noreturn]] void refuseBlas(DeviceState& device, FindingCode code, const Phrase& what, const Phrase& why,
                             Blas::Status status) {
  const char* const name = status == Blas::badHandle  ? "CUBLAS_STATUS_NOT_INITIALIZED"
                           : status == Blas::badValue ? "CUBLAS_STATUS_INVALID_VALUE"
                           : status == Blas::failed   ? "CUBLAS_STATUS_EXECUTION_FAILED"
                                                      : "CUBLAS_STATUS_NOT_SUPPORTED";
  device.journal.report(
      {code, what, "At {0}, {1} does nothing and returns {2}."_t(device.place().text(), device.function(), name), why},
      {device.place()});
  throw BlasRefused(status);
}

void checkLeadingDimension(DeviceState& device, const BlasOperand& operand) {
  if (operand.storage != BlasOperand::full && operand.storage != BlasOperand::band) return;
  const Count least = operand.storage == BlasOperand::band ? Count{operand.below} + operand.above + 1 : operand.rows;
  if (operand.leading >= std::max<Count>(1, least)) return;
  refuseBlas(device, FindingCode::invalidCopy, "A leading dimension is too small"_t,
             "That of {0} is {1}, but a column has {2} elements. cuBLAS stores a matrix column by column."_t(
                 std::string(1, operand.name), operand.leading, least),
             Blas::badValue);
}

}  // namespace

void checkBlasArguments(DeviceState& device, const Blas& command) {
  if (command.refusal == Blas::unknownTypes) {
    throw BadInput(
        "{0}: {1}"_t(device.place().text(), "gridlens cannot run {0} with these types."_t(device.function())));
  }
  if (command.refusal == Blas::unknownSetting) {
    throw BadInput(
        "{0}: {1}"_t(device.place().text(), "gridlens cannot run {0} with this setting."_t(device.function())));
  }
  const auto operands = {command.a, command.b, command.c};
  const auto isBad = [&](const BlasOperand& each) {
    const bool lacksStep =
        each.storage == BlasOperand::vector && each.leading == 0 && command.operation < Blas::addScaled;
    return std::min({each.rows, each.columns, each.below, each.above}) < 0 || lacksStep;
  };
  if (command.refusal != Blas::done || command.batch < 0 || std::ranges::any_of(operands, isBad) ||
      !operandsFit(command)) {
    refuseBlas(device, FindingCode::apiError, "{0} fails"_t(device.function()), {},
               command.refusal == Blas::done ? Blas::badValue : command.refusal);
  }
  for (const BlasOperand& operand : operands) checkLeadingDimension(device, operand);
}

LiveRegion& regionOfOperand(DeviceState& device, const BlasMatrix& matrix, const std::string& name) {
  LiveRegion* const region = device.heap.find(matrix.address);
  const Heap::Freed* const freed = device.heap.findFreed(matrix.address);
  const LiveRegion* const near = region || freed ? region : device.heap.findNear(matrix.address);
  if (!near) {
    refuseBlas(device, FindingCode::invalidPointer, "{0} is given no device memory for {1}"_t(device.function(), name),
               freed                 ? "{0} was freed at {1}."_t(freed->region.title(), freed->place.text())
               : matrix.address == 0 ? "The pointer is null."_t
                                     : "Allocate it with cudaMalloc."_t,
               Blas::failed);
  }
  const auto offset = static_cast<Count>(matrix.address - near->address);
  const Count span = std::min(matrix.spanInElements(), Count{1} << 59) * matrix.elementBytes();
  if (region && span <= region->size - offset) return *region;
  refuseBlas(device, FindingCode::invalidCopy, "{0} passes the end of {1}"_t(device.function(), name),
             offset < 0
                 ? "It starts outside any allocation."_t
                 : "It needs {0} bytes, but {1} has {2}."_t(grouped(offset + span), near->title(), grouped(near->size)),
             Blas::failed);
}

}  // namespace gridlens
