#include "app/device/linux/blas_time.h"

#include <algorithm>

namespace gridlens {

double blasMilliseconds(const runtime::Blas& call, double bytes, const GpuModel& gpu) {
  using runtime::BlasOperand;
  // A product's tiles spend about a quarter of their instructions on other things than FMAs.
  constexpr double kShareOfPeak = 0.75;
  const BlasOperand& a = call.a;
  const double depth = call.operation == runtime::Blas::product ? (a.isTransposed ? a.rows : a.columns) : 0;
  const double flops = 2.0 * call.batch * call.c.rows * call.c.columns * depth;
  const double peak = a.type == BlasOperand::f32   ? gpu.peakGigaflops(ptx::WorkKind::single)
                      : a.type == BlasOperand::f64 ? gpu.peakGigaflops(ptx::WorkKind::doublePrecision)
                                                   : gpu.tensorTeraflops * 1000;
  return std::max(flops / (kShareOfPeak * peak), bytes / gpu.dramRate) / 1e6;
}

}  // namespace gridlens
