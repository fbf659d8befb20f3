#include "app/io/document_file.h"

#include <sstream>

#include "app/base/text.h"
#include "app/io/option_values.h"
#include "app/io/toml_file.h"
#include "app/model/code/package.h"

namespace gridlens {
namespace {

// A lesson has a scene in each step.
void addImageNames(toml::node& node, std::vector<std::string*>& names) {
  if (toml::array* list = node.as_array()) {
    for (toml::node& part : *list) addImageNames(part, names);
  } else if (toml::table* table = node.as_table()) {
    for (auto& [key, value] : *table) {
      if (lowercase(key.str()) == "image" && value.is_string()) names.push_back(&value.as_string()->get());
      addImageNames(value, names);
    }
  }
}

std::vector<std::string*> imageNamesIn(toml::table& document) {
  std::vector<std::string*> names;
  addImageNames(document, names);
  return names;
}

}  // namespace

DocumentFile DocumentFile::read(const Path& file) { return {file, readTomlText(file)}; }

bool DocumentFile::hidesAnswer() const {
  const toml::table document = parseToml(text, file);
  for (const auto& [key, value] : document) {
    if (lowercase(key.str()) != "hide") continue;
    if (!value.is_boolean()) throw tomlError(file, value, "Write hide = true or hide = false."_t);
    return value.as_boolean()->get();
  }
  return false;
}

std::string DocumentFile::missingImage() const {
  if (isPublishedFile(file)) return {};
  toml::table document = parseToml(text, file);
  for (const std::string* name : imageNamesIn(document)) {
    const Path image = parsePath(*name, file.parent_path());
    if (std::error_code error; !exists(isPacked(image) ? image.parent_path() : image, error)) return *name;
  }
  return {};
}

void DocumentFile::replaceImage(const std::string& name, const Path& image) {
  toml::table document = parseToml(text, file);
  std::error_code error;
  for (std::string* named : imageNamesIn(document)) {
    if (*named == name) *named = utf8(absolute(image, error));
  }
  text = (std::ostringstream() << document << "\n").str();
}

std::string withAnswerHidden(std::string sceneText, bool hidden) {
  if (hidden) sceneText += "hide = true\n";
  return sceneText;
}

}  // namespace gridlens
