#pragma once

// What the page's C++ asks of its JavaScript (app/web/library.js). Lengths are in the screen's own pixels.

#include <cstddef>

// Marks a function that the JavaScript calls.
#define GRIDLENS_EXPORT(name) __attribute__((used, export_name(#name))) name

extern "C" {

// Makes the canvas's WebGL 2 context the current one.
void browserStartGraphics();
// Gives the canvas as many pixels as it covers.
void browserFitCanvas(int* width, int* height, double* pixelRatio);
void browserSetCursor(const char* cssName);
// While a text box has the keyboard, an input method shows its candidates at this caret.
void browserSetTyping(bool typing, double x, double y, double height);
void browserCopy(const char* text);
void browserSetFullScreen(bool wanted);
// The answer comes to pageFileChosen, if there is one.
void browserChooseFile(const char* extensions);
void browserDownload(const char* name, const char* bytes, std::size_t size);
void browserOpenTab(const char* address);
// The commands are those of app/web/editor/editing.ts.
void browserTellEditor(const char* command, const char* argument);
// For WorkerJob. What follows comes to the functions named pageWorker.
void browserStartJob(const void* job, std::size_t size, const char* folder);
void browserEndJob();
}

namespace gridlens {

class Workspace;

// Where the editor writes its files.
constexpr const char* kEditorsFolder = "/program";

// Goes on with the last askToOpen.
void openChosenFile(Workspace& work, const char* path);

}  // namespace gridlens
