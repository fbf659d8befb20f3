#pragma once

// TOML as scene and lesson files use it. Every complaint is a BadInput that gives the file, the line and the cause.

// Its assertions fire on some bad files that it then goes on to refuse properly.
#define TOML_ASSERT(expression) static_cast<void>(0)
#include <toml++/toml.h>

#include "app/base/error.h"
#include "app/model/scene.h"

namespace gridlens {

// `file` only names the text in errors.
toml::table parseToml(std::string_view text, const Path& file);
// Both give the scene or lesson of a published file too.
std::string readTomlText(const Path& file);
toml::table readToml(const Path& file);

// "FILE, line 3: why"
BadInput tomlError(const Path& file, const toml::node& where, const Phrase& why);

struct TomlEntry {
  std::string key;  // as the list of known keys spells it
  const toml::node* value;
};

// The entries in the order of the file. Keys match in any letter case; one that is unknown or repeated is an error.
std::vector<TomlEntry> entriesOf(const toml::table& table, const std::vector<std::string>& knownKeys, const Path& file);

// Refuses a `format` above `newest`. Call it first: a newer file may have keys that this version does not know.
void requireFormat(const toml::table& document, int newest, const Path& file);

// `base` with the table's scene keys on top; paths are relative to `file`. `otherKeys` are left to the caller.
Scene sceneFromToml(const toml::table& table, const Scene& base, const Path& file,
                    const std::vector<std::string>& otherKeys = {});
// The "key = value" lines that turn `base` into `scene`, for use in `file`.
std::string sceneAsToml(const Scene& scene, const Scene& base, const Path& file);

// In quotes, with escapes. Throws BadInput unless the text is UTF-8.
std::string tomlString(std::string_view text);

}  // namespace gridlens
