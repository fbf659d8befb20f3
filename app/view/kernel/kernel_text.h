#pragma once

// What the views say about a kernel of the user's own. All of these need a Trace that has one.

#include "app/model/kernel/run.h"
#include "app/view/code_sheet.h"
#include "app/view/focus_text.h"

namespace gridlens {

// A line of source after its number.
CodeRow sourceRow(const Palette& palette, std::string_view text, int line);
// These lines of the kernel's file, with what the selected thread reads and writes at each.
CodeSheet sourceSheet(const DrawContext& context, int firstLine, int lastLine);
// The same for the kernel's own lines, and for those elsewhere that the thread or a finding names.
CodeSheet ownKernelSheet(const DrawContext& context);
CodeSheet ownHostSheet(const DrawContext& context);

Phrase elementName(const LaunchResult& result, const Focus& focus);
std::vector<FocusLine> explainAccesses(const LaunchResult& result, const Focus& focus, Count mostThreads);

// "writes to out"
Phrase mapSubject(const KernelRun& run);
// What can be said of a launch without findings.
Phrase cleanVerdict(const KernelRun& run);

}  // namespace gridlens
