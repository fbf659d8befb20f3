#pragma once

// Where other people's code is compiled and run. A process in a sandbox has no network, sees no other process and no
// file that is not named here, and has none of our variables but those that find the compilers. What it writes goes
// with it, and so does all that it has started.

#include "app/base/system.h"

namespace gridlens {

struct Sandbox {
  std::vector<Path> readable;  // files and folders, by absolute paths; those that do not exist are left out
  Path writable;               // the one folder whose changes last; may be empty
  Path copied;                 // if given, the process starts in a copy of this folder
};

// Throws Error, which says why there is none to be had.
void requireSandbox();

// Wherever their links lead.
bool liesIn(const Path& file, const Path& folder);
// Whether code whose own files are in the folder `sandbox` may have us read this one. Without a folder it may.
inline bool mayReadFor(const Path& file, const Path& sandbox) { return sandbox.empty() || liesIn(file, sandbox); }

// For ChildProcess: the words with which our own program starts `program` in the sandbox, with these descriptors.
std::vector<std::string> wordsToEnter(const Sandbox& sandbox, const std::vector<int>& descriptors, const Path& program,
                                      const std::vector<std::string>& words);
// The folder in /proc of the program that such a child has started.
Path sandboxedProcess(int child);

}  // namespace gridlens
