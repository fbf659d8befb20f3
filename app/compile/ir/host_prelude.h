#pragma once

// What withHostChecks() adds to every module of host code.

#include <string_view>

#include "app/runtime/wasm/layout.h"

namespace gridlens::ir {

// The checks of single accesses and of loops stand inline, and call the runtime only when there is something to do.
inline constexpr std::string_view kHostPrelude = R"(
@gridlensPageRights = external global [0 x i8]
@gridlensTurns = external global i16
declare ptr @gridlensEnter(i32)
declare void @gridlensLeave()
declare void @gridlensPause() cold
declare void @gridlensFault(ptr, i32, i32) cold
declare void @gridlensDivides(i32) cold noreturn
declare void @gridlensUses(ptr, i32, i32, i1 zeroext)
declare void @gridlensFrees(ptr)
declare ptr @gridlensNoteObject(ptr, i32)

define internal void @gridlens.access(ptr %pointer, i32 %needed, i32 %site) alwaysinline {
  %address = ptrtoint ptr %pointer to i32
  %page = lshr i32 %address, 12
  %entry = getelementptr inbounds nuw i8, ptr @gridlensPageRights, i32 %page
  %byte = load i8, ptr %entry
  %rights = zext i8 %byte to i32
  %faults = icmp ult i32 %rights, %needed
  br i1 %faults, label %fault, label %done
fault:
  call void @gridlensFault(ptr %pointer, i32 %needed, i32 %site)
  br label %done
done:
  ret void
}

define internal void @gridlens.divide(i1 %byZero, i32 %site) alwaysinline {
  br i1 %byZero, label %fault, label %done
fault:
  call void @gridlensDivides(i32 %site)
  unreachable
done:
  ret void
}

define internal void @gridlens.turn() alwaysinline {
  %before = load i16, ptr @gridlensTurns
  %now = add i16 %before, 1
  store i16 %now, ptr @gridlensTurns
  %wraps = icmp eq i16 %now, 0
  br i1 %wraps, label %pause, label %done
pause:
  call void @gridlensPause()
  br label %done
done:
  ret void
}
)";
static_assert(runtime::kPageBytes == 1 << 12);

}  // namespace gridlens::ir
