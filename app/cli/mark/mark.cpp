#include "app/cli/mark/mark.h"

#include <algorithm>

#include "app/base/text.h"

namespace gridlens {

Mark markOf(const std::vector<Finding>& findings, const Language& language) {
  std::vector<std::string> codes;
  for (const Finding& finding : findings) {
    if (std::ranges::count(codes, nameOf(finding.code)) == 0) codes.push_back(nameOf(finding.code));
  }
  Mark mark{std::ranges::any_of(findings, &Finding::isFault) ? MarkStatus::fail : MarkStatus::pass, join(codes, " ")};
  if (std::ranges::count(findings, FindingCode::timeLimit, &Finding::code) > 0) mark.status = MarkStatus::timeout;
  if (!findings.empty()) mark.message = findings.front().message().in(language);
  return mark;
}

}  // namespace gridlens
