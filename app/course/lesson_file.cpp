#include "app/course/lesson_file.h"

#include <fmt/format.h>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/course/quantities.h"
#include "app/course/stored_run.h"
#include "app/io/option_values.h"
#include "app/io/toml_file.h"
#include "app/view/table/views.h"

namespace gridlens {
namespace {

using namespace std::literals;

constexpr std::size_t kMostCases = 20;

class LessonReader {
 public:
  explicit LessonReader(Path file) : file_(std::move(file)) {}

  Lesson lesson(const toml::table& document) const {
    requireFormat(document, kLessonFormat, file_);
    if (document.contains("size") || document.contains("block")) {
      throw error(document, "This is a scene file. A lesson needs at least one [[step]]."_t);
    }
    Lesson lesson;
    lesson.id = utf8(file_.stem());
    for (const auto& [key, value] : entriesOf(document, {"format", "title", "summary", "step"}, file_)) {
      if (key == "title") lesson.title = text(key, *value);
      if (key == "summary") lesson.summary = text(key, *value);
      if (key != "step") continue;
      if (!value->is_array_of_tables()) throw error(*value, "Start each step with [[step]]."_t);
      constexpr std::size_t kMostSteps = 1000;
      if (value->as_array()->size() > kMostSteps)
        throw error(*value, "A lesson may have up to {0} steps."_t(kMostSteps));
      for (const toml::node& one : *value->as_array()) lesson.steps.push_back(step(*one.as_table()));
    }
    if (lesson.steps.empty()) throw error(document, "A lesson needs at least one [[step]]."_t);
    if (lesson.title.empty()) lesson.title.byLanguage[Language::english().code] = lesson.id;
    return lesson;
  }

 private:
  using Entries = std::map<std::string, const toml::node*>;

  BadInput error(const toml::node& where, const Phrase& why) const { return tomlError(file_, where, why); }

  // Gives a complaint that knows no line the line of `where`.
  template <class Work>
  decltype(auto) at(const toml::node& where, Work work) const {
    try {
      return work();
    } catch (const BadInput& failure) {
      throw error(where, failure.message());
    }
  }

  Entries entries(const std::string& key, const toml::node& table, const std::vector<std::string>& known) const {
    Entries found;
    for (const TomlEntry& entry : entriesOf(tableAt(key, table), known, file_)) found[entry.key] = entry.value;
    return found;
  }

  const toml::table& tableAt(const std::string& key, const toml::node& value) const {
    if (!value.is_table()) throw error(value, "“{0}” must be a table: { key = value }."_t(key));
    return *value.as_table();
  }

  const std::string& word(const std::string& key, const toml::node& value) const {
    if (!value.is_string()) throw error(value, "“{0}” must be text in quotes."_t(key));
    return value.as_string()->get();
  }

  Count number(const std::string& key, const toml::node& value) const {
    const Count given = value.is_integer() ? value.as_integer()->get() : -1;
    if (given < 0 || given > INT32_MAX) throw error(value, "“{0}” takes whole numbers from 0 up."_t(excerpt(key)));
    return given;
  }

  // A list's items, or a lone value as the only one.
  static std::vector<const toml::node*> items(const toml::node& value) {
    if (!value.is_array()) return {&value};
    std::vector<const toml::node*> all;
    for (const toml::node& item : *value.as_array()) all.push_back(&item);
    return all;
  }

  template <class Enum>
  Enum choice(const std::string& key, const toml::node& value) const {
    const std::string& name = word(key, value);
    return at(value, [&] { return parseChoice<Enum>(name); });
  }

  template <class Enum>
  std::vector<Enum> choices(const std::string& key, const toml::node& value) const {
    std::vector<Enum> chosen;
    for (const toml::node* item : items(value)) {
      const Enum one = choice<Enum>(key, *item);
      if (std::ranges::count(chosen, one) == 0) chosen.push_back(one);
    }
    return chosen;
  }

  std::vector<std::string> viewList(const std::string& key, const toml::node& value) const {
    const std::vector<std::string> names = viewNames(&View::inLessons);
    std::vector<std::string> chosen;
    for (const toml::node* item : items(value)) {
      const std::string& typed = word(key, *item);
      const std::string& name = names[at(*item, [&] { return findChoice(typed, names); })];
      if (std::ranges::count(chosen, name) == 0) chosen.push_back(name);
    }
    return chosen;
  }

  const Quantity* quantity(std::string_view name, const toml::node& where) const {
    return at(where, [&] { return &quantityNamed(name); });
  }

  LessonText text(const std::string& key, const toml::node& value) const {
    LessonText text;
    const auto add = [&](const std::string& code, const toml::node& words) {
      const std::string_view trimmed = trim(word(key, words));
      if (!trimmed.empty()) text.byLanguage[code] = trimmed;
    };
    if (!value.is_table()) {
      add(Language::english().code, value);
      return text;
    }
    for (const auto& [code, words] : *value.as_table()) {
      const Language* language = Language::find(code.str());
      add(language ? language->code : std::string(code.str()), words);
    }
    return text;
  }

  Dim3 position(const std::string& key, const toml::node& value, std::size_t fewest, std::size_t most) const {
    std::vector<std::uint32_t> axes;
    for (const toml::node* item : items(value)) axes.push_back(static_cast<std::uint32_t>(number(key, *item)));
    if (axes.size() < fewest || axes.size() > most) throw error(value, "Write “{0}” as [x, y]."_t(key));
    axes.resize(3);
    return {axes[0], axes[1], axes[2]};
  }

  Place place(const std::string& key, const toml::node& value, const Scene& scene) const {
    const Entries given = entries(key, value, {"pixel", "index", "block", "thread"});
    Place place;
    if (given.size() == 1 && given.contains("pixel")) {
      const Dim3 pixel = position("pixel", *given.at("pixel"), 2, 2);
      place = Point{pixel.x, pixel.y};
    } else if (given.size() == 1 && given.contains("index")) {
      place = IndexPlace{number("index", *given.at("index"))};
    } else if (given.size() == 2 && given.contains("block") && given.contains("thread")) {
      place = ThreadPlace{position("block", *given.at("block"), 1, 3), position("thread", *given.at("thread"), 1, 3)};
    } else {
      throw error(value, "A place has a pixel, or an index, or both a block and a thread."_t);
    }
    if (isWithin(scene, place)) return place;
    throw error(value, "There is no such place in an image of {0} with a grid of {1} and blocks of {2}."_t(
                           sizeText(scene.shape()), sizeText(scene.grid()), sizeText(scene.block)));
  }

  PredictTask predictTask(const toml::node& names, const toml::node* about, const Scene& scene) const {
    PredictTask task;
    if (about) task.about = place("about", *about, scene);
    for (const toml::node* name : items(names)) {
      const Quantity* asked = task.quantities.emplace_back(quantity(word("predict", *name), *name));
      if (asked->subject == Subject::launch || about) continue;
      throw error(*name, "“{0}” belongs to one thread or pixel. Say which: about = { pixel = [x, y] }."_t(asked->name));
    }
    if (task.quantities.empty()) throw error(names, "“predict” needs at least one quantity."_t);
    return task;
  }

  const Quantity* launchQuantity(const std::string& key, std::string_view name, const toml::node& where) const {
    const Quantity* found = quantity(name, where);
    if (found->subject != Subject::launch) throw error(where, "“{0}” takes quantities of the whole launch."_t(key));
    return found;
  }

  std::vector<QuantityLimit> limits(const std::string& key, const toml::node* table) const {
    std::vector<QuantityLimit> found;
    if (!table) return found;
    for (const auto& [name, bound] : tableAt(key, *table))
      found.push_back({launchQuantity(key, name.str(), bound), number(std::string(name.str()), bound)});
    return found;
  }

  MakeTask makeTask(Entries& given, const LessonStep& step) const {
    const toml::node& goal = *given["make"];
    MakeTask task{choice<Goal>("make", goal), limits("at-most", given["at-most"]),
                  limits("at-least", given["at-least"])};
    for (const QuantityLimit& limit : task.upperLimits) {
      if (!step.program.empty() && limit.quantity->name != "microseconds")
        throw error(goal, "A stored run has no launch, so “{0}” does not go with “program”."_t(limit.quantity->name));
    }
    if (given["with"]) task.with = choices<FindingCode>("with", *given["with"]);
    if (given["without"]) task.without = choices<FindingCode>("without", *given["without"]);
    if (!step.hasControls()) throw error(goal, "“make” needs a control, as in controls = [\"grid\"]."_t);
    return task;
  }

  ChooseTask chooseTask(const toml::node& options, const toml::node& answer) const {
    ChooseTask task;
    for (const toml::node* option : items(options)) task.options.push_back(text("options", *option));
    if (task.options.size() < 2 || std::ranges::any_of(task.options, &LessonText::empty))
      throw error(options, "“options” needs at least two texts, and none that is empty."_t);
    const Count right = answer.is_integer() ? answer.as_integer()->get() : 0;
    if (right < 1 || right > std::ssize(task.options))
      throw error(answer,
                  "Beside “options”, “answer” is the number of the right one, from 1 to {0}."_t(task.options.size()));
    task.right = static_cast<std::size_t>(right - 1);
    return task;
  }

  AnswerTask answerTask(const toml::node& answers) const {
    AnswerTask task;
    for (const toml::node* one : items(answers)) {
      task.accepted.push_back(one->is_integer()          ? std::to_string(one->as_integer()->get())
                              : one->is_floating_point() ? fmt::to_string(one->as_floating_point()->get())
                                                         : std::string(trim(word("answer", *one))));
    }
    if (task.accepted.empty() || std::ranges::count(task.accepted, "") > 0)
      throw error(answers, "“answer” must not be empty."_t);
    return task;
  }

  std::vector<std::vector<std::string>> cases(const toml::node* list) const {
    if (!list) return {{}};
    std::vector<std::vector<std::string>> all;
    for (const toml::node* one : items(*list)) {
      const std::string typed = one->is_integer() ? std::to_string(one->as_integer()->get()) : word("cases", *one);
      std::vector<std::string>& arguments = all.emplace_back();
      for (const std::string_view argument : split(typed, ' ')) {
        if (!argument.empty()) arguments.emplace_back(argument);
      }
    }
    if (all.empty() || all.size() > kMostCases)
      throw error(*list, "An exercise has from 1 to {0} cases."_t(kMostCases));
    return all;
  }

  ExerciseTask exerciseTask(Entries& given) const {
    const toml::node& name = *given["exercise"];
    for (const char* key : {"program", "controls", "sliders", "choices", "watch", "hide", "select", "later-views"}) {
      if (given[key]) throw error(*given[key], "“{0}” does not go with “{1}”."_t(key, "exercise"));
    }
    const std::string& typed = word("exercise", name);
    const Path file = at(name, [&] { return parsePath(typed, isPublishedFile(file_) ? file_ : file_.parent_path()); });
    if (extensionOf(file) != ".cu")
      throw error(name, fileError(file, "the name must end in one of {0}"_t(".cu")).message());
    ExerciseTask task{utf8(file.filename()),
                      at(name, [&] { return isPacked(file) ? packedExercise(file) : splitExercise(readSource(file)); }),
                      cases(given["cases"]), given["output"] ? word("output", *given["output"]) : "",
                      limits("at-most", given["at-most"])};
    if (isPacked(file) && task.code.expected.size() != task.cases.size())
      throw fileError(file_, "this published file is damaged ({0})"_t("cases"));
    if (given["without"]) task.without = choices<FindingCode>("without", *given["without"]);
    for (const char* key : {"hint", "hints"}) {
      if (!given[key]) continue;
      for (const toml::node* hint : items(*given[key])) task.hints.push_back(text(key, *hint));
    }
    return task;
  }

  void readTask(Entries& given, LessonStep& step) const {
    for (const auto& [extra, task] : {std::pair{"about", "predict"},
                                      {"at-most", "make"},
                                      {"at-least", "make"},
                                      {"with", "make"},
                                      {"without", "make"},
                                      {"options", "answer"},
                                      {"cases", "exercise"},
                                      {"output", "exercise"},
                                      {"hints", "exercise"}}) {
      const bool isBudget = given["exercise"] && (extra == "at-most"sv || extra == "without"sv);
      if (given[extra] && !given[task] && !isBudget)
        throw error(*given[extra], "“{0}” goes only with “{1}”."_t(extra, task));
    }
    for (const std::string key : {"predict", "click", "make", "answer", "exercise"}) {
      const toml::node* value = given[key];
      if (!value) continue;
      if (step.hasTask()) throw error(*value, "A step has only one task: predict, click, make, answer or exercise."_t);
      if (key == "predict") {
        step.task = predictTask(*value, given["about"], step.scene);
      } else if (key == "exercise") {
        step.task = exerciseTask(given);
      } else if (key == "make") {
        step.task = makeTask(given, step);
      } else if (key == "answer" && given["options"]) {
        step.task = chooseTask(*given["options"], *value);
      } else if (key == "answer") {
        step.task = answerTask(*value);
      } else if (value->is_string()) {
        step.task = ClickTask{choice<CellKind>(key, *value)};
      } else {
        step.task = ClickTask{place(key, *value, step.scene)};
      }
    }
  }

  std::vector<ArgumentSlider> sliders(const toml::node& table, const KernelChoice& kernel) const {
    std::vector<std::string> names;
    for (const auto& [name, range] : tableAt("sliders", table)) {
      const auto start = kernel.arguments.find(name.str());
      if (start == kernel.arguments.end() || !parseInteger(start->second)) {
        throw error(range,
                    "A slider needs a kernel and a whole number to start at, as in arg = \"{0}=1\" in the scene."_t(
                        excerpt(name.str())));
      }
      names.emplace_back(name.str());
    }
    std::vector<ArgumentSlider> found;
    for (const auto& [name, range] : entriesOf(*table.as_table(), names, file_)) {
      const std::vector<const toml::node*> ends = items(*range);
      const Count start = parseInteger(kernel.arguments.at(name)).value_or(0);
      if (ends.size() == 2) found.push_back({name, number(name, *ends[0]), number(name, *ends[1])});
      if (ends.size() != 2 || found.back().least >= found.back().most || start < found.back().least ||
          start > found.back().most) {
        throw error(*range, "Write “{0}” as [least, most], with its start, {1}, between them."_t(excerpt(name), start));
      }
    }
    return found;
  }

  std::vector<CodeChoice> codeChoices(const toml::node& names, const LessonStep& step) const {
    const Path& file = step.program.empty() ? step.scene.codeFile() : step.program;
    const auto all = at(names, [&] { return file.empty() ? std::vector<CodeChoice>() : choicesOf(readSource(file)); });
    if (all.empty()) throw error(names, "“choices” needs a kernel whose file ends in “// gridlens choices”."_t);
    std::vector<std::string> known(all.size());
    std::ranges::transform(all, known.begin(), &CodeChoice::name);
    std::vector<CodeChoice> offered;
    for (const toml::node* item : items(names)) {
      const std::string& name = word("choices", *item);
      const CodeChoice& one = all[at(*item, [&] { return findChoice(name, known); })];
      at(*item, [&] { return one.pickIn(step.scene.kernel().compile); });
      if (std::ranges::count(offered, one.name, &CodeChoice::name) == 0) offered.push_back(one);
    }
    return offered;
  }

  void readProgram(Entries& given, LessonStep& step) const {
    const toml::node& name = *given["program"];
    step.program = storedProgram(word("program", name));
    at(name, [&] { return storedRun(step.program, step.scene.kernel().compile); });
    for (const char* key : {"predict", "click", "controls", "sliders", "watch", "at-least"}) {
      if (given[key])
        throw error(*given[key], "A stored run has no launch, so “{0}” does not go with “program”."_t(key));
    }
  }

  void readKernelKeys(Entries& given, LessonStep& step) const {
    if (given["program"]) readProgram(given, step);
    if (given["views"] && !given["program"] && std::ranges::count(step.views, "timeline") > 0)
      throw error(*given["views"], "“{0}” goes only with “{1}”."_t("timeline", "program"));
    if (given["sliders"]) step.sliders = sliders(*given["sliders"], step.scene.kernel());
    if (given["choices"]) step.choices = codeChoices(*given["choices"], step);
    if (given["phase"]) step.phase = static_cast<int>(number("phase", *given["phase"]));
    if (given["line"]) step.line = static_cast<int>(number("line", *given["line"]));
    if (!given["watch"]) return;
    for (const toml::node* name : items(*given["watch"]))
      step.watched.push_back(launchQuantity("watch", word("watch", *name), *name));
  }

  LessonStep step(const toml::table& table) const {
    Entries given = entries(
        "step", table, {"title",   "text",        "question", "hint",    "explanation", "scene",  "views",   "controls",
                        "hide",    "later-views", "labels",   "select",  "predict",     "about",  "click",   "make",
                        "at-most", "at-least",    "with",     "without", "options",     "answer", "sliders", "choices",
                        "watch",   "phase",       "line",     "program", "exercise",    "cases",  "output",  "hints"});
    LessonStep step;
    for (const auto& [key, words] : {std::pair{"title", &step.title},
                                     {"text", &step.text},
                                     {"question", &step.question},
                                     {"hint", &step.hint},
                                     {"explanation", &step.explanation}}) {
      if (given[key]) *words = text(key, *given[key]);
    }
    if (given["program"]) step.scene = sceneBehindRuns();
    if (const toml::node* scene = given["scene"]) {
      step.scene = sceneFromToml(tableAt("scene", *scene), step.scene, file_);
      if (!step.scene.kernel().reference.empty()) step.scene.editKernel().keepsInputsOf = step.scene.kernel().file;
      at(*scene, [&] { validate(step.scene); });
    }
    step.views = {"coverage", "output", "code"};
    if (given["exercise"]) step.views.insert(step.views.end(), {"input", "shared", "banks"});
    if (const toml::node* views = given["views"]) {
      step.views = viewList("views", *views);
      if (step.views.empty()) throw error(*views, "A step needs at least one view."_t);
    }
    if (const toml::node* later = given["later-views"]) step.laterViews = viewList("later-views", *later);
    if (const toml::node* controls = given["controls"]) step.controls = choices<LessonControl>("controls", *controls);
    if (const toml::node* labels = given["labels"]) step.labels = choice<LessonLabels>("labels", *labels);
    if (const toml::node* hide = given["hide"]) {
      if (!hide->is_boolean()) throw error(*hide, "“hide” must be true or false, without quotes."_t);
      step.hidesAnswer = hide->as_boolean()->get();
    }
    if (const toml::node* select = given["select"]) step.selection = place("select", *select, step.scene);
    readKernelKeys(given, step);
    readTask(given, step);
    return step;
  }

  Path file_;
};

}  // namespace

Lesson parseLesson(std::string_view text, const Path& file) { return LessonReader(file).lesson(parseToml(text, file)); }

bool isLessonFile(const Path& file) {
  const toml::table document = readToml(file);
  return document.contains("step") || document.contains("steps") || document.contains("title");
}

Lesson loadLesson(const Path& file) {
  Lesson lesson = parseLesson(readTomlText(file), file);
  std::error_code error;
  lesson.file = canonical(file, error);
  if (error) lesson.file = file;
  return lesson;
}

}  // namespace gridlens
