#pragma once

// The members of the structs that travel.

#include "app/compile/compiler.h"
#include "app/program/parcel/parcel.h"
#include "app/program/run.h"

namespace gridlens::parcel {

template <>
struct Fields<Phrase> {
  static auto of(auto& phrase) { return Phrase::partsOf(phrase); }
};

GRIDLENS_FIELDS(Point, x, y);
GRIDLENS_FIELDS(Dim3, x, y, z);
GRIDLENS_FIELDS(FileLine, file, line);
GRIDLENS_FIELDS(SourceFile, path, text);
GRIDLENS_FIELDS(SourcePlace, file, line);
GRIDLENS_FIELDS(CheckOptions, all, allowed, timeLimit, tolerance, output, reads);

GRIDLENS_FIELDS(CompileOptions, includePaths, macros, standard, relaxedConstexpr, sandbox);
GRIDLENS_FIELDS(CompileRequest, sources, options, target, instance, isRelocatable);
GRIDLENS_FIELDS(CompiledPtx, optimised, debug);
GRIDLENS_FIELDS(Diagnostic, place, message);
GRIDLENS_FIELDS(Compiled, ptx, errors, warnings);
GRIDLENS_FIELDS(KernelNeeds, registers, sharedBytes);
GRIDLENS_FIELDS(AssemblerError, line, message);
GRIDLENS_FIELDS(Assembled, kernels, errors, note);
GRIDLENS_FIELDS(CompilerMessage, place, text);

// Its code stays in the worker.
template <>
struct Fields<Executable> {
  static auto of(auto& built) { return std::tie(built.name, built.inputs, built.warnings, built.placedWarnings); }
};

// What a program's scene can hold, beside its source.
template <>
struct Fields<Scene> {
  static auto of(auto& scene) {
    return std::tie(scene.block, scene.gridRule, scene.gridByHand, scene.sharedBytes, scene.checks, scene.arch,
                    scene.gpu);
  }
};

template <>
struct Fields<RunOptions> {
  static auto of(auto& options) {
    return std::tie(options.arguments, options.scene, options.capturesOutput, options.keepsInputs, options.input);
  }
};

}  // namespace gridlens::parcel
