#pragma once

// A function for each command, which gives its answer or throws CallFailed. One that throws NeedsLaunch is called
// again.

#include "app/device/state.h"

namespace gridlens {

// program_commands.cpp
void carryOut(DeviceState& device, const runtime::Connect& command);
void carryOut(DeviceState& device, const runtime::Fail& command);
void carryOut(DeviceState& device, const runtime::RandomFailure& command);
void carryOut(DeviceState& device, const runtime::DoNothing& command);
void carryOut(DeviceState& device, const runtime::HostAccess& command);
void carryOut(DeviceState& device, const runtime::Crash& command);
runtime::DeviceFacts carryOut(DeviceState& device, const runtime::DescribeDevice& command);
void carryOut(DeviceState& device, const runtime::SetLimits& command);
void carryOut(DeviceState& device, const runtime::Reset& command);

// modules.cpp
void carryOut(DeviceState& device, const runtime::LoadModule& command);
void carryOut(DeviceState& device, const runtime::AddKernel& command);
Word carryOut(DeviceState& device, const runtime::AddVariable& command);
runtime::PointerFacts carryOut(DeviceState& device, const runtime::FindSymbol& command);
runtime::KernelFacts carryOut(DeviceState& device, const runtime::DescribeKernel& command);
Word carryOut(DeviceState& device, const runtime::MeasureParameter& command);
void carryOut(DeviceState& device, const runtime::AllowShared& command);
int carryOut(DeviceState& device, const runtime::CountResidentBlocks& command);

// allocations.cpp
runtime::Allocate::Answer carryOut(DeviceState& device, const runtime::Allocate& command);
void carryOut(DeviceState& device, const runtime::Release& command);
void carryOut(DeviceState& device, const runtime::RegisterMemory& command);
runtime::PointerFacts carryOut(DeviceState& device, const runtime::DescribePointer& command);
Word carryOut(DeviceState& device, const runtime::MapPointer& command);
Word carryOut(DeviceState& device, const runtime::CreateTexture& command);
void carryOut(DeviceState& device, const runtime::DestroyTexture& command);

// copies.cpp
void carryOut(DeviceState& device, const runtime::Copy& command);
void carryOut(DeviceState& device, const runtime::Fill& command);

// launches.cpp
void carryOut(DeviceState& device, const runtime::Launch& command);

// linux/blas.cpp
runtime::Blas::Answer carryOut(DeviceState& device, const runtime::Blas& command);

// stream_commands.cpp
Word carryOut(DeviceState& device, const runtime::QueueHostFunction& command);
void carryOut(DeviceState& device, const runtime::EnterHostFunction& command);
void carryOut(DeviceState& device, const runtime::LeaveHostFunction& command);
Word carryOut(DeviceState& device, const runtime::CreateStream& command);
runtime::StreamFacts carryOut(DeviceState& device, const runtime::DescribeStream& command);
void carryOut(DeviceState& device, const runtime::DestroyStream& command);
Word carryOut(DeviceState& device, const runtime::CreateEvent& command);
void carryOut(DeviceState& device, const runtime::DestroyEvent& command);
void carryOut(DeviceState& device, const runtime::RecordEvent& command);
void carryOut(DeviceState& device, const runtime::FollowEvent& command);
float carryOut(DeviceState& device, const runtime::TimeBetween& command);
void carryOut(DeviceState& device, const runtime::WaitForEvent& command);
void carryOut(DeviceState& device, const runtime::WaitForStream& command);
void carryOut(DeviceState& device, const runtime::WaitForDevice& command);

// What one family of commands needs of another.
void shareWithHost(DeviceState& device, LiveRegion& region);
void releaseRegion(DeviceState& device, LiveRegion& region);
[[noreturn]] void refuseCopy(DeviceState& device, const Phrase& what, const Phrase& why, runtime::CudaError error,
                             const FileLine& cause = {});

}  // namespace gridlens
