#include "app/ui/toolkit/window_wording.h"

#include "app/base/phrase.h"

namespace gridlens {
namespace {

std::map<std::string, Phrase> rewordings() {
  return {
      {"--buffer: {0} is not a pointer. Set it with --arg.",
       "{0} has a size but is not a pointer. Close the kernel with × and open it again."_t},
      {"--arg: {0} is a pointer. Size it with --buffer.",
       "{0} has a value but is a pointer. Close the kernel with × and open it again."_t},
      {"With {0}, {1} would need more than the {2} elements that a buffer holds.",
       "With this size and these values, {1} would need more than the {2} elements that a buffer holds."_t},
      {"Only the border is missed. If the kernel means to leave it, pass --allow missed.",
       "Only the border is missed. If the kernel means to leave it, tick “missed” beside “allow”."_t},
      {"The kernel takes no size, so gridlens assumes {0}. If its source says otherwise, set --size.",
       "The kernel takes no size, so gridlens assumes {0}. If its source says otherwise, set the width and height sliders."_t},
      {"The size of {0} is a guess; if it is wrong, set it with --buffer.",
       "The size of {0} is a guess; if it is wrong, type the right one beside {0}[]."_t},
      {"The launch has {0} bytes of dynamic shared memory; set that with --shared.",
       "The launch has {0} bytes of dynamic shared memory; type another number beside __shared__."_t},
      {"there is no __global__ function in it. For a template, write --entry 'name<float>'.",
       "there is no __global__ function in it. For a template, add a launch such as name<float><<<1, 1>>>(…) to the file."_t},
      {"choose one of its kernels with --entry: {0}", "choose one of its kernels: {0}"_t},
      {"it is not a GPU's file, such as gridlens bench --gpu-file writes", "it is not a GPU's file"_t},
      {"The view counts needs a second launch with an estimate. Name it with --against, or pin one in the window.",
       "The view counts needs a second launch with an estimate. Pin one first."_t},
      {"--tolerance sets how far.", "The scene's tolerance sets how far."_t},
      {"--arg: {0} holds {1} {1|number|numbers}, not {2}.", "{0} holds {1} {1|number|numbers}, not {2}."_t},
      {"--arg: \"{0}\" is no value for {1} {2}.", "\"{0}\" is no value for {1} {2}."_t},
      {"--buffer: {0} must have from 1 to {1} elements, not \"{2}\".",
       "{0} must have from 1 to {1} elements, not \"{2}\"."_t},
      {"{0}: {1} has no parameter \"{2}\". It has: {3}", "{1} has no parameter \"{2}\". It has: {3}"_t},
      {"{0}: {1} has no buffer \"{2}\". It has: {3}", "{1} has no buffer \"{2}\". It has: {3}"_t},
      {"Your host code is not run, so it holds zeros. Fill it with --arg {0}=1,2,3.",
       "Your host code is not run, so it holds zeros. Type its numbers beside {0}, such as 1,2,3."_t},
      {"-I, -D, -std, --constexpr, --reference and --tolerance need --kernel.",
       "The scene has a reference or options for the compiler, but no kernel."_t},
      {"--entry, --buffer, --arg, --output, --reads, --allow, --check and --time-limit need --kernel.",
       "The scene has settings for a kernel of your own, but no kernel."_t},
      {"A published kernel is compiled already, so -I, -D, -std and --constexpr cannot change it.",
       "A published kernel is compiled already, so options for the compiler cannot change it."_t},
      {"There is nothing to compare with: this scene has no fix. Name another scene with --against, or pin one in the "
       "window.",
       "There is nothing to compare with: this scene has no fix. Pin another scene with Compare first."_t},
      {"The picture would be {0} pixels. Lower --dpi or --width, or write SVG or PDF.",
       "The picture would be {0} pixels. Choose a smaller width, or SVG or PDF."_t},
      {"The table would have more than {0} rows. Choose a part with --select, as in 'block 0,0 warp 0' or 'row 1', or "
       "with --region.",
       "The table would have more than {0} rows. Type a part beside “select”, such as block 0,0 warp 0 or row 1."_t},
  };
}

}  // namespace

const Language& windowWording(const Language& language) {
  static const std::map<std::string, Language> byCode = [] {
    std::map<std::string, Language> all;
    for (const Language& plain : Language::all()) {
      Language& reworded = all[plain.code] = plain;
      for (const auto& [pattern, instead] : rewordings()) reworded.table[pattern] = instead.in(plain);
    }
    return all;
  }();
  return byCode.at(language.code);
}

}  // namespace gridlens
