#include "app/ui/sharing.h"

#include <algorithm>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/loading.h"
#include "app/course/lesson_file.h"
#include "app/io/document_file.h"
#include "app/io/published.h"
#include "app/io/scene_file.h"
#include "app/ui/lenses/lenses.h"
#include "app/ui/own_code/program_ui.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/shell/platform.h"
#include "app/ui/state/offered_views.h"
#include "app/ui/state/program_runner.h"

namespace gridlens {
namespace {

void showLinkedViews(Workspace& work, const std::vector<std::string>& views) {
  std::vector<std::string> names;
  for (const View& view : gridlens::views()) {
    if (view.slot != Slot::none || !view.inFigures) names.push_back(view.name);
  }
  work.layout.maximised = nullptr;
  chooseLens(work, std::nullopt);
  work.layout.mainTab = "coverage";
  work.layout.lowerTab = "code";
  for (const std::string& typed : views) {
    const View& view = *findView(names[findChoice(typed, names)]);
    view.lens ? chooseLens(work, view.lens) : work.layout.bringForward(view, work.document.compared != nullptr);
  }
}

std::vector<std::string> viewsToLink(const Workspace& work) {
  std::vector<std::string> views;
  if (work.lenses.chosen) views.push_back(nameOf(*work.lenses.chosen));
  if (work.layout.mainTab != "coverage") views.push_back(work.layout.mainTab);
  // A lens or a main view may bring a lower panel with it.
  if (work.layout.lowerTab != "code" || work.layout.mainTab == "launch" || work.lenses.chosen == Lens::sectors)
    views.push_back(work.layout.lowerTab);
  return views;
}

void openLinkedLesson(Workspace& work, Lesson lesson, const Link& link) {
  if (link.step > std::ssize(lesson.steps)) throw noSuchStep(lesson.steps.size(), *link.step);
  openLesson(work, std::move(lesson), link.step ? std::optional<std::size_t>(*link.step - 1) : std::nullopt);
  work.layout.concealed |= link.hide.value_or(false);
}

bool fileHidesAnswer(const Path& published) {
  return !published.empty() && DocumentFile::read(published).hidesAnswer();
}

void showLink(Workspace& work, const Link& link) {
  if (!link.file.empty() && !work.page) throw linkNeedsItsFile(link);
  if (!link.code.empty() && !work.page) throw BadInput("This link carries code. Open it in a browser."_t);
  const Path file = link.file.empty() ? Path() : work.page->files / pathFromUtf8(link.file);
  if (std::error_code error; !file.empty() && !exists(file, error))
    throw fileError(pathFromUtf8(link.file), "this site has no such file"_t);
  const bool isLesson = !link.lesson.empty() || (!file.empty() && isLessonFile(file));
  if ((isLesson || link.puzzle) && !(link.options.empty() && link.views.empty()))
    throw BadInput("A lesson or a puzzle chooses its own scene and views."_t);
  if (isLesson) return openLinkedLesson(work, file.empty() ? builtInLesson(link.lesson) : loadLesson(file), link);
  if (link.puzzle) return openPuzzle(work, static_cast<std::uint32_t>(*link.puzzle));
  if (link.step) throw BadInput("“{0}” goes only with “{1}”."_t("step", "lesson"));
  const Scene scene = sceneOf(link, file.empty() ? Scene() : loadScene(file));
  leaveCourse(work);
  showLinkedViews(work, link.views);
  work.edit(scene);
  work.layout.concealed = link.hide.value_or(fileHidesAnswer(file));
}

// Empty unless the page has fetched the file.
std::string addressOnSite(const Workspace& work, const Path& file) {
  const Path below = work.page ? file.lexically_relative(work.page->files) : Path();
  return below.empty() || *below.begin() == ".." ? "" : utf8(below);
}

Path publishedFileShown(const Workspace& work) {
  return work.course.lesson ? work.course.lesson->lesson.file : publishedFileOf(work.scene());
}

Link linkToWindow(const Workspace& work) {
  Link link;
  const Path file = publishedFileShown(work);
  if (const std::optional<LessonState>& run = work.course.lesson) {
    if (!file.empty() && !isPublishedFile(file))
      throw BadInput("A link cannot hold a lesson of your own. Publish it as a file instead."_t);
    link = {.lesson = file.empty() ? run->lesson.id : "", .file = utf8(file.filename())};
    link.step = run->position + 1;
    if (work.layout.concealed && !run->step().hidesAnswer) link.hide = true;
  } else if (work.course.puzzle) {
    link.puzzle = work.course.puzzle->puzzle.seed;
  } else {
    link = linkTo(work.scene());
    link.views = viewsToLink(work);
    if (work.layout.concealed != fileHidesAnswer(file)) link.hide = work.layout.concealed;
  }
  if (const std::string address = addressOnSite(work, file); !address.empty()) link.file = address;
  link.language = work.languageOverride;
  link.embed = work.layout.embedded;
  return link;
}

void copyLink(Workspace& work) {
  work.attempt([&] {
    const Link link = linkToWindow(work);
    const std::string& site = work.page ? work.page->address : work.settings.site;
    if (site.empty()) return askForSite(work, copyLink);
    work.messages.forClipboard = site + "#" + fragmentOf(link);
    const bool needsUpload = !link.file.empty() && addressOnSite(work, publishedFileShown(work)).empty();
    work.notify("The link is on the clipboard."_t.then(
        needsUpload ? "Put {0} beside the site's index.html."_t(excerpt(link.file)) : Phrase()));
  });
}

// They are about the scene before.
void dismissMessages(Workspace& work) {
  for (const std::unique_ptr<Dialog>& dialog : work.messages.dialogs) dialog->finished = true;
  work.messages.noticeEnds = 0;
}

void publish(Workspace& work) {
  const bool isLesson = work.course.lesson && !work.course.lesson->lesson.file.empty();
  const Path named = isLesson ? work.course.lesson->lesson.file : work.scene().codeFile();
  const auto save = [isLesson](Workspace& saving, const Path& path) {
    const auto compile = [](const KernelChoice& choice, int capability) { return loadProgram(choice, capability); };
    const auto solve = [&](const LessonStep& step) {
      // The page's worker answers only in later frames.
      if (saving.page && step.exercise()->code.expected.empty())
        throw BadInput("A lesson with exercises is published on Linux."_t);
      return runSolution(step, exerciseRunner(), {}).finish();
    };
    writeFile(path, isLesson ? publishLesson(saving.course.lesson->lesson, compile, solve)
                             : publishScene(saving.scene(), compile, saving.layout.concealed));
  };
  askToSave(work, isLesson ? "Publish the lesson"_t : "Publish the scene"_t,
            (named.empty() ? "scene" : utf8(named.stem())) + std::string(kPublishedExtension), save);
}

}  // namespace

std::string fileOfLink(std::string_view text) {
  try {
    return parseLink(text).file;
  } catch (const BadInput&) {
    return {};
  }
}

void openLink(Workspace& work, std::string_view text) {
  dismissMessages(work);
  closeProgram(work);
  work.course.offersCourse = false;
  try {
    const Link link = parseLink(text);
    work.layout.embedded = link.embed;
    if (!link.language.empty()) work.languageOverride = link.language;
    showLink(work, link);
  } catch (const BadInput& failure) {
    showLink(work, {});
    work.open(messageDialog("This link does not open"_t, failure.message()));
  }
  work.document.history.settle();
  work.wake();
}

void reportFailedDownload(Workspace& work, const std::string& file, int status) {
  dismissMessages(work);
  const Phrase why = status == 0 ? "{0} could not be downloaded. Check the network, then reload the page."_t
                                 : "{0} could not be downloaded: the site answered with error {1}. Try again later."_t;
  work.open(messageDialog("This link does not open"_t, why(excerpt(file, 200), status)));
}

std::optional<std::string> currentFragment(const Workspace& work) {
  const Path file = publishedFileShown(work);
  if ((work.document.program && !work.course.lesson) || (!file.empty() && addressOnSite(work, file).empty()))
    return std::nullopt;
  try {
    return fragmentOf(linkToWindow(work));
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

std::vector<WindowCommand> sharingCommands() {
  // The data of a program's launch is in no scene.
  const auto hasScene = [](Workspace& work) { return !work.document.program || work.course.lesson; };
  return {{"copy-link", Menu::file, "Copy link"_t, {ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_L}, copyLink, hasScene},
          {"site",
           Menu::file,
           "Site address…"_t,
           {},
           [](Workspace& work) { askForSite(work, {}); },
           [](Workspace& work) { return !work.page; }},
          {"publish",
           Menu::file,
           "Publish…"_t,
           {ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_E},
           publish,
           [](Workspace& work) { return (!work.document.program || work.course.lesson) && !work.course.puzzle; }}};
}

}  // namespace gridlens
