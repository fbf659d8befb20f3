// GLFW's clipboard takes only text, so SDL serves the picture. On X11 the owner must answer each request, even one of
// our own text boxes, and so it has a thread of its own.

#include <SDL3/SDL.h>

#include <atomic>
#include <future>
#include <thread>

#include "app/ui/toolkit/clipboard.h"

namespace gridlens {
namespace {

struct Offer {
  std::string png;
  std::atomic<bool> isWithdrawn = false;
};

// Whoever asks for the clipboard may be gone before the answer, as SDL itself is once it loses it to a copied text.
// Left to itself, Xlib ends the program on that error.
void outliveXErrors() {
  using Handler = int (*)(void* display, void* error);
  static SDL_SharedObject* const xlib = SDL_LoadObject("libX11.so.6");
  const auto setHandler =
      reinterpret_cast<Handler (*)(Handler)>(xlib ? SDL_LoadFunction(xlib, "XSetErrorHandler") : nullptr);
  if (setHandler) setHandler([](void*, void*) { return 0; });
}

// Gives what went wrong, or nothing.
std::string startOffer(Offer& offer) {
  SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "x11");  // Wayland gives its clipboard only to the window that has the focus
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  const auto give = [](void* own, const char* /*type*/, std::size_t* size) -> const void* {
    *size = static_cast<Offer*>(own)->png.size();
    return static_cast<Offer*>(own)->png.data();
  };
  const auto withdraw = [](void* own) { static_cast<Offer*>(own)->isWithdrawn = true; };
  const char* type = "image/png";
  return SDL_Init(SDL_INIT_VIDEO) && SDL_SetClipboardData(give, withdraw, &offer, &type, 1) ? "" : SDL_GetError();
}

void serve(const std::stop_token& stop, std::string png, std::promise<std::string> started) {
  Offer offer{std::move(png)};
  const std::string failure = startOffer(offer);
  SDL_PumpEvents();
  started.set_value(failure);
  while (failure.empty() && !offer.isWithdrawn && !stop.stop_requested()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
    SDL_PumpEvents();
    SDL_FlushEvents(SDL_EVENT_FIRST, SDL_EVENT_LAST);
  }
  SDL_Quit();
}

std::jthread& clipboardOwner() {
  static std::jthread owner;
  return owner;
}

}  // namespace

void copyPicture(const std::string& png, const FigurePixels& /*pixels*/) {
  releaseClipboard();
  outliveXErrors();
  std::promise<std::string> started;
  std::future<std::string> failure = started.get_future();
  clipboardOwner() = std::jthread(serve, png, std::move(started));
  if (const std::string why = failure.get(); !why.empty()) throw Error("The picture could not be copied: {0}"_t(why));
}

void releaseClipboard() { clipboardOwner() = {}; }

}  // namespace gridlens
