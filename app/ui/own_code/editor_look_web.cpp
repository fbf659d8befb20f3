#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/ui/own_code/editor.h"

namespace gridlens {
namespace {

std::vector<std::pair<const char*, Phrase>> editorWords() {
  return {
      {"code", "Code"_t},
      {"views", "Views"_t},
      {"run", "Run"_t},
      {"check", "Check"_t},
      {"stop", "Stop"_t},
      {"more", "More"_t},
      {"close", "Close the editor. Your code is kept."_t},
      {"programs", "Your programs"_t},
      {"newProgram", "New program"_t},
      {"newFile", "New file…"_t},
      {"addFiles", "Add files…"_t},
      {"renameFile", "Rename this file…"_t},
      {"removeFile", "Delete this file…"_t},
      {"download", "Download the code"_t},
      {"copyLink", "Copy link"_t},
      {"removeProgram", "Delete this program…"_t},
      {"fileName", "The name of the file"_t},
      {"reallyRemove", "Delete {0}? This cannot be undone."_t},
      {"reallyReplace", "The program has {0} already. Replace it? This cannot be undone."_t},
      {"remove", "Delete"_t},
      {"ok", "OK"_t},
      {"cancel", "Cancel"_t},
      {"data", "Data"_t},
      {"written", "Written by the program"_t},
      {"badName", "Give a new name that ends in .cu, .cuh, .cpp, .c or .h, without a folder."_t},
      {"tooMuchCode", "A program holds up to {0} files of code, with {1} characters in all."_t},
      {"tooMuchData", "The page keeps up to {0} MB of files."_t},
      {"notKept", "Your code is not being kept: the browser's storage is full or switched off. Download it."_t},
      {"dataNotKept", "{0} will be gone after a reload."_t},
      {"dataIsGone", "This browser has not kept {0}. Open it again."_t},
      {"unreadable", "The browser could not read {0}."_t},
      {"badLink", "The code in this link is damaged or cut short."_t},
      {"earlierIsKept", "Your earlier code is kept in the list above."_t},
      // CodeMirror's search knows these by their English.
      {"Find", "Find"_t},
      {"Replace", "Replace"_t},
      {"next", "next"_t},
      {"previous", "previous"_t},
      {"all", "all"_t},
      {"match case", "match case"_t},
      {"regexp", "regexp"_t},
      {"by word", "by word"_t},
      {"replace", "replace"_t},
      {"replace all", "replace all"_t},
  };
}

std::vector<std::pair<const char*, Color>> editorColours(const Palette& palette) {
  return {{"page", palette.page},
          {"card", palette.card},
          {"border", palette.border},
          {"field", palette.field},
          {"hover", palette.fieldHover},
          {"text", palette.text},
          {"muted", palette.muted},
          {"accent", palette.accent},
          {"good", palette.good},
          {"warning", palette.warning},
          {"bad", palette.bad},
          {"block-idx", palette.blockIdx},
          {"block-dim", palette.blockDim},
          {"thread-idx", palette.threadIdx},
          {"values", palette.valuesBack},
          {"on-accent", palette.accent.ink()}};
}

}  // namespace

std::string editorLook(const Workspace& work) {
  nlohmann::json look{{"language", work.language().code}, {"dark", work.settings.theme == Theme::dark}};
  for (const auto& [key, words] : editorWords()) look["words"][key] = words.in(work.language());
  for (const auto& [key, colour] : editorColours(paletteOf(work.settings.theme)))
    look["colours"][key] = fmt::format("#{:02x}{:02x}{:02x}", colour.r, colour.g, colour.b);
  return look.dump();
}

}  // namespace gridlens
