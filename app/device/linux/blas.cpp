// A call of cuBLAS is work in a stream. The checks of a run see what it reads and writes as transfers.

#include <fmt/format.h>

#include "app/base/text.h"
#include "app/device/commands.h"
#include "app/device/linux/blas_arithmetic.h"
#include "app/device/linux/blas_checks.h"
#include "app/device/linux/blas_memory.h"
#include "app/device/linux/blas_time.h"

namespace gridlens {
namespace {

using runtime::Blas;
using runtime::BlasOperand;

class BlasCall {
 public:
  BlasCall(DeviceState& device, const Blas& command) : device_(device), command_(command) {}

  double run() {
    checkBlasArguments(device_, command_);
    if (hasNothingToDo()) return 0;
    const Streams::Handle stream = device_.streamOf(command_.stream);
    hostWaits_ = command_.answersHost || device_.connection.launchesBlock;
    ticket_ = device_.enqueue(stream, hostWaits_);
    if (hostWaits_) {
      device_.streams.waitFor(device_.streams.pastOf(stream));
      device_.settle();
    }
    alpha_ = valueOf(command_.alpha, "alpha");
    beta_ = valueOf(command_.beta, "beta");
    // A mistake in one matrix of a batch leaves all as they were.
    for (int i = 0; i < command_.batch && !mustStop(); ++i) locateAll(i);
    double result = 0;
    for (int i = 0; i < command_.batch && !mustStop(); ++i) result = calculate(locateAll(i));
    if (device_.stop.stop_requested()) throw Cancelled();
    advanceClock();
    tellChecks();
    leaveUndefined();
    return result;
  }

 private:
  struct Operand {
    BlasMatrix matrix;
    bool isRead, isWritten;
    LiveRegion* region = nullptr;  // null if the call does not touch it
  };
  using Operands = std::array<Operand, 3>;
  struct Touched {
    ByteRanges read, written;
  };

  bool mustStop() const { return device_.stop.stop_requested() || Device::Clock::now() > device_.deadline; }
  bool onlyCopies() const { return command_.operation == Blas::copy || command_.operation == Blas::swap; }
  bool givesNumber() const { return command_.operation >= Blas::dot; }

  bool hasNothingToDo() const {
    const BlasOperand& decisive = command_.operation == Blas::vectorProduct ? command_.a : command_.c;
    return !givesNumber() && (decisive.rows == 0 || decisive.columns == 0 || command_.batch == 0);
  }

  double valueOf(const runtime::BlasScalar& scalar, const std::string& name) {
    if (!scalar.isOnDevice) return scalar.value;
    BlasMatrix one{{BlasOperand::vector, scalar.type, ' ', 1, 1, scalar.address}};
    loadOperand(device_.host, readWhole(one, name), one);
    return one.values[0];
  }

  // For what all of the result depends on.
  const LiveRegion& readWhole(const BlasMatrix& one, const std::string& name) {
    const LiveRegion& region = regionOfOperand(device_, one, name);
    const ByteRanges bytes = bytesOfOperand(region, one);
    touched_[region.address].read.push_back(bytes.front());
    if (const auto finding = undefinedIn(region, bytes, one, name)) device_.journal.report(*finding);
    return region;
  }

  Operand locate(const BlasOperand& given, int number, bool isRead, bool isWritten) {
    Operand operand{{given}, isRead, isWritten};
    BlasMatrix& matrix = operand.matrix;
    if ((!isRead && !isWritten) || matrix.spanInElements() == 0) return operand;
    std::string name = given.name == 'r' ? "result" : std::string(1, given.name);
    if (given.isList) {
      BlasMatrix pointer{{BlasOperand::vector, BlasOperand::f64, ' ', 1, 1, given.address + sizeof(Word) * number}};
      const LiveRegion& list = readWhole(pointer, name + "array");
      loadOperand(device_.host, list, pointer);
      matrix.address = std::bit_cast<Word>(pointer.values[0]);
      name += fmt::format("array[{}]", number);
    }
    matrix.address += static_cast<Word>(given.stride) * number * matrix.elementBytes();
    operand.region = &regionOfOperand(device_, matrix, name);
    return operand;
  }

  // As in any BLAS, what a factor of 0 multiplies in a product or a sum of matrices is not read.
  Operands locateAll(int number) {
    const Blas::Operation operation = command_.operation;
    const bool isProduct = operation == Blas::product || operation == Blas::vectorProduct;
    const bool isSum = operation == Blas::sum;
    const bool readsA = (!isProduct && !isSum) || alpha_ != 0;
    const bool readsC = isProduct ? beta_ != 0 : !isSum && operation != Blas::copy && !givesNumber();
    return {
        locate(command_.a, number, readsA, false),
        locate(command_.b, number, isSum ? beta_ != 0 : readsA, operation == Blas::swap || operation == Blas::rotate),
        locate(command_.c, number, readsC, true)};
  }

  std::optional<Finding> undefinedIn(const LiveRegion& region, const ByteRanges& bytes, const BlasMatrix& matrix,
                                     const std::string& name) const {
    if (!region.written || !device_.checksAll()) return std::nullopt;
    for (const ByteRange& range : bytes) {
      const Count missing = region.written->firstMissing(range.begin, range.size());
      if (missing == range.end) continue;
      Finding finding{FindingCode::uninitialized, "{0} reads memory that nothing has written"_t(device_.function()),
                      "At {0}, {1} has element {2} of {3}."_t(device_.place().text(), name,
                                                              grouped(missing / matrix.elementBytes()), region.title()),
                      "Fill it first, or check the sizes and the leading dimension."_t};
      if (region.undefined) finding = *region.undefined;
      finding.addPlaces({device_.place()});
      return finding;
    }
    return std::nullopt;
  }

  void apply(Operands& operands) const {
    BlasValues values{
        std::move(operands[0].matrix), std::move(operands[1].matrix), std::move(operands[2].matrix), alpha_, beta_,
        *device_.lastProduct};
    calculateBlas(command_.operation, values, [this] { return mustStop(); });
    operands[1].matrix = std::move(values.b);
    operands[2].matrix = std::move(values.c);
  }

  double calculate(Operands operands) {
    std::optional<Finding> undefined;
    for (auto& [matrix, isRead, isWritten, region] : operands) {
      if (!region) continue;
      const ByteRanges bytes = bytesOfOperand(*region, matrix);
      Touched& touched = touched_[region->address];
      if (isWritten) touched.written.insert(touched.written.end(), bytes.begin(), bytes.end());
      matrix.values.resize(bytesIn(bytes) / matrix.elementBytes());
      if (!isRead) continue;
      touched.read.insert(touched.read.end(), bytes.begin(), bytes.end());
      loadOperand(device_.host, *region, matrix);
      if (!undefined) undefined = undefinedIn(*region, bytes, matrix, std::string(1, matrix.name));
    }
    if (undefined) followUndefined(operands, *undefined);
    apply(operands);
    for (const Operand& each : operands) {
      if (each.region && each.isWritten) storeOperand(device_.host, *each.region, each.matrix);
    }
    return givesNumber() ? operands[2].matrix.values[0] : 0;
  }

  // With NaN for each undefined element, the same arithmetic shows which results depend on one.
  void followUndefined(Operands operands, const Finding& finding) {
    if (!onlyCopies()) device_.journal.report(command_.answersHost ? finding : asWarning(finding));
    if (command_.operation == Blas::scale && alpha_ == 0) return;
    for (Operand& each : operands) {
      if (each.region && each.isRead) loadUndefined(*each.region, each.matrix);
    }
    apply(operands);
    if (givesNumber()) operands[2].matrix.values = {NAN};
    for (Operand& each : operands) {
      if (each.region && each.isWritten) undefined_.emplace_back(std::move(each), std::make_shared<Finding>(finding));
    }
  }

  // After the checks have seen the writes, since they take what a transfer writes as defined.
  void leaveUndefined() {
    for (const auto& [operand, cause] : undefined_) {
      LiveRegion& region = *operand.region;
      if (region.type.bytes == 1) region.type.bytes = operand.matrix.elementBytes();
      const bool hasAny = storeUndefined(region, operand.matrix, onlyCopies() ? nullptr : cause);
      if (hasAny && region.hostMayUse() && !onlyCopies()) device_.journal.report(*cause);
    }
  }

  static ByteRanges merged(ByteRanges ranges) {
    std::ranges::sort(ranges, {}, &ByteRange::begin);
    ByteRanges apart;
    for (const ByteRange& range : ranges)
      apart.empty() || apart.back().end < range.begin ? apart.push_back(range) : apart.back().merge(range);
    return apart;
  }

  void advanceClock() {
    double bytes = 0;
    for (const auto& [address, touched] : touched_)
      bytes += static_cast<double>(bytesIn(merged(touched.read)) + bytesIn(merged(touched.written)));
    const double busyMs = blasMilliseconds(command_, bytes, *device_.gpu);
    const TimeSpan span{
        .kind = TimeSpan::Kind::library, .name = device_.function().english(), .place = device_.place()};
    device_.clock.kernel(ticket_, span, device_.gpu->launchUs / 1000 + busyMs, busyMs);
    if (hostWaits_) device_.clock.waitFor({{ticket_.stream, ticket_.number}}, span.name, span.place);
  }

  void tellChecks() {
    for (auto& [address, touched] : touched_) {
      for (const bool writes : {false, true}) {
        TransferEvent event{.ticket = ticket_, .hostWaits = hostWaits_, .isLibraryCall = true};
        TransferEvent::End& end = writes ? event.to : event.from;
        end = {device_.heap.find(address), merged(std::move(writes ? touched.written : touched.read))};
        if (end.bytes.empty()) continue;
        for (const auto& check : device_.checks) check->transferred(event);
      }
    }
  }

  DeviceState& device_;
  const Blas& command_;
  Streams::Ticket ticket_;
  bool hostWaits_ = false;
  double alpha_ = 0, beta_ = 0;
  std::map<Word, Touched> touched_;  // by region
  std::vector<std::pair<Operand, std::shared_ptr<const Finding>>> undefined_;
};

}  // namespace

Blas::Answer carryOut(DeviceState& device, const Blas& command) {
  if (!device.lastProduct) device.lastProduct = std::make_shared<LastProduct>();
  try {
    return {Blas::done, BlasCall(device, command).run()};
  } catch (const BlasRefused& refused) {
    return {refused.status, 0};
  }
}

}  // namespace gridlens
