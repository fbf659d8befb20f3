#pragma once

// A student's page: one HTML file that loads nothing and runs nothing.

#include "app/cli/mark/mark.h"
#include "app/view/launch_result.h"

namespace gridlens {

// The parts of Mark::details. Findings quote their lines, if those are in the submission's folder.
std::string findingsHtml(const std::vector<Finding>& findings, const Path& folder, const Language& language);
std::string remarkHtml(const Phrase& remark, const Language& language);
std::string outputHtml(std::string_view output, const Language& language);
// Throws BadInput.
std::string figureHtml(const LaunchResult& result, const Phrase& heading, const Language& language);

// Writes a page for each name, called after what sets it apart from the others. Throws BadInput.
void writeFeedback(const Path& folder, const std::vector<std::string>& names, const std::vector<Mark>& marks,
                   const Language& language);

}  // namespace gridlens
