#include "app/model/guess/roles.h"

#include <algorithm>
#include <cctype>

#include "app/base/text.h"

namespace gridlens {
namespace {

bool isSize(Role role) { return role >= Role::width && role <= Role::side; }

Role roleOf(const Parameter& parameter, int axes) {
  const std::string& name = parameter.name;
  if (parameter.isPointer) return Role::other;
  if (mentions(name, "threshold thresh cutoff")) return Role::threshold;
  if (!parameter.type.components.front().isInteger()) return Role::other;
  const std::string whole = join(wordsOf(name), "");
  const auto isAxis = [&](const std::string& axis) {
    const std::size_t member = name.rfind('.');
    const char* sizes = "n num dim dims res size len count extent";
    return isListed(whole, "n" + axis + " dim" + axis + " res" + axis + " size" + axis + " " + axis + "size " + axis +
                               "dim") ||
           (mentions(name, axis) && mentions(member != std::string::npos ? name.substr(0, member) : name, sizes));
  };
  if (mentions(name, "radius")) return Role::other;
  if (mentions(name, "mask kernel filter tile window ksize")) return Role::window;
  if (mentions(name, "pitch ld lda ldb ldc")) return Role::pitch;
  if (mentions(name, "stride step")) return axes > 1 ? Role::pitch : Role::other;
  if (mentions(name, "channels channel nchannels bpp")) return Role::channels;
  if (mentions(name, "bins nbins buckets")) return Role::bins;
  if (mentions(name, "offset start first begin")) return Role::offset;
  if (isListed(whole, "rowlen rowlength rowsize")) return Role::width;
  if (mentions(name, "width w cols ncols columns col ancho kuan") || whole.ends_with("width") || isAxis("x")) {
    return Role::width;
  }
  if (mentions(name, "height h rows nrows row gao") || whole.ends_with("height") || isAxis("y")) return Role::height;
  if (mentions(name, "depth slices layers") || (whole == "d" && axes == 3) || isAxis("z")) return Role::depth;
  if (mentions(name, "iterations iters iter steps repeats")) return Role::other;
  if (mentions(name, "n size count len length total num many elements elems pixels numel dim")) return Role::count;
  return Role::other;
}

// Books differ on which of m, n and k is which. The one in the result's index is its width, and the one in no index
// its height.
void sortMatrixSizes(const Signature& kernel, std::vector<Role>& roles) {
  std::vector<Role> sorted = roles;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (roles[i] != Role::width && roles[i] != Role::height && roles[i] != Role::inner) continue;
    const PointerUse& use = kernel.parameters[i].use;
    sorted[i] = use.stored ? Role::width : use.loaded ? Role::inner : Role::height;
  }
  if (std::ranges::is_permutation(sorted, roles)) roles = sorted;
}

// In C = A B, the width of A and the height of B are one size, which is neither of C's.
void findInnerSize(const Signature& kernel, std::vector<Role>& roles) {
  const auto find = [&](Role role, const char* matrix) -> Role* {
    for (std::size_t i = 0; i < roles.size(); ++i) {
      if (roles[i] == role && mentions(kernel.parameters[i].name, matrix)) return &roles[i];
    }
    return nullptr;
  };
  Role* widthOfA = find(Role::width, "a");
  if (!widthOfA || !find(Role::width, "b") || kernel.parameters[widthOfA - roles.data()].use.stored) return;
  *widthOfA = Role::inner;
  if (Role* heightOfB = find(Role::height, "b")) *heightOfB = Role::inner;
}

// The only size of a 1D kernel is an array's length, or a square's side if it also strides its rows: a[i * n + j].
void readLoneSize(const Signature& kernel, std::vector<Role>& roles) {
  if (std::ranges::count_if(roles, isSize) != 1) return;
  const auto role = std::ranges::find_if(roles, isSize);
  const Parameter& size = kernel.parameters[role - roles.begin()];
  const bool guards = size.bounds.global || (size.bounds.thread && kernel.reads.blockIdx == 0);
  if (*role == Role::width && guards) *role = size.scales ? Role::side : Role::count;
  if (*role == Role::count && size.bounds.global && size.strides.global) *role = Role::side;
}

}  // namespace

std::vector<std::string> wordsOf(std::string_view name) {
  std::vector<std::string> words;
  unsigned char last = '_';
  for (const unsigned char letter : name.substr(name.rfind('.') + 1)) {
    const bool starts = std::isalpha(last) == 0 || (std::isupper(letter) != 0 && std::islower(last) != 0);
    last = letter;
    if (std::isalpha(letter) == 0) continue;
    if (starts) words.emplace_back();
    words.back() += static_cast<char>(std::tolower(letter));
  }
  return words;
}

bool mentions(std::string_view name, std::string_view list) {
  return std::ranges::any_of(wordsOf(name), [&](const std::string& word) { return isListed(word, list); });
}

bool takesSize(const std::vector<Role>& roles) { return std::ranges::any_of(roles, isSize); }

std::vector<Role> rolesOf(const Signature& kernel) {
  std::vector<Role> roles;
  std::vector<std::size_t> unknown;
  for (const Parameter& parameter : kernel.parameters) {
    const Role role = roleOf(parameter, kernel.axes);
    const bool couldBeSize = !parameter.isPointer && parameter.type.components.front().isInteger() &&
                             parameter.type.bytes >= 4 && !mentions(parameter.name, "radius stride step");
    if (role == Role::other && couldBeSize) unknown.push_back(roles.size());
    roles.push_back(role);
  }
  const auto has = [&](Role role) { return std::ranges::count(roles, role) > 0; };
  const auto named = [&](const char* name) -> Role* {
    for (std::size_t i = 0; i < roles.size(); ++i) {
      if (!kernel.parameters[i].isPointer && lowercase(kernel.parameters[i].name) == name) return &roles[i];
    }
    return nullptr;
  };
  if (named("m") && named("n") && !has(Role::width) && !has(Role::height)) {
    *named("m") = Role::height;
    *named("n") = Role::width;
    if (named("k")) {
      *named("k") = Role::inner;
      sortMatrixSizes(kernel, roles);
    }
  } else if (!has(Role::width) && !has(Role::height) && !has(Role::count)) {
    const bool perAxis = std::ssize(unknown) > 1 && kernel.axes > 1;
    for (int axis = 0; axis < std::min<Count>(std::ssize(unknown), perAxis ? kernel.axes : 1); ++axis) {
      roles[unknown[axis]] = perAxis ? static_cast<Role>(static_cast<int>(Role::width) + axis) : Role::count;
    }
  }
  if (kernel.axes == 2) findInnerSize(kernel, roles);
  if (kernel.axes == 1) readLoneSize(kernel, roles);
  if (kernel.axes > 1 && !has(Role::width) && !has(Role::height)) std::ranges::replace(roles, Role::count, Role::side);
  return roles;
}

}  // namespace gridlens
