"""Builds a program with whichever compiler applies."""

load(":builtin.bzl", "compile_whole_program")
load(":bundles.bzl", "build_bundle")
load(":dialect.bzl", "has_other_flags")
load(":file_kinds.bzl", "BUILTIN_ONLY_EXTENSIONS", "SOURCE_EXTENSIONS", "TEXT_EXTENSION", "has_extension", "in_any_case")
load(":foreign.bzl", "compile_foreign", "run_runner")
load(":providers.bzl", "CompilerInfo", "ProgramInfo")
load(":settings.bzl", "BUILTIN_COMPILER")
load(":text.bzl", "display_label")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")
load(":unit.bzl", "UNIT_ATTRS", "target_march", "unit_from_attributes")

visibility("//...")

_COMPILER_FLAG = Label("//toolchains:compiler")

def _skip_unless_builtin(is_needed, compiler):
    return Label(":needs_builtin_compiler") if is_needed and compiler == _COMPILER_FLAG else None

def _has_other_sources(srcs):
    return any([has_extension(label.name, BUILTIN_ONLY_EXTENSIONS) for label in srcs])

PROGRAM_ATTRS = UNIT_ATTRS | {
    "compiler": attr.label(
        doc = "The `sysy_compiler` to build with. By default, the one that `--@rules_sysy//toolchains:compiler` names.",
        default = _COMPILER_FLAG,
        providers = [CompilerInfo],
    ),
    "srcs": attr.label_list(
        doc = "SysY sources (`.sy`, `.sysy`, `.c`, `.txt`), read in order as one unit; private headers (`.h`); and `.ll`, `.s` and `.o` files to link.",
        allow_files = in_any_case(SOURCE_EXTENSIONS + [TEXT_EXTENSION, ".h", ".ll"]) + [".s", ".o"],
    ),
    "_compiler": attr.label(default = _COMPILER_FLAG, providers = [CompilerInfo]),
    # A rule cannot skip itself, so it depends on a target that is skipped. Bazel computes a default
    # for every combination of select() branches, and limits their number: hence one for each attribute.
    "_skip_for_defines": attr.label(default = lambda compiler, defines: _skip_unless_builtin(defines, compiler)),
    "_skip_for_deps": attr.label(default = lambda compiler, deps: _skip_unless_builtin(deps, compiler)),
    "_skip_for_local_defines": attr.label(default = lambda compiler, local_defines: _skip_unless_builtin(local_defines, compiler)),
    "_skip_for_srcs": attr.label(default = lambda compiler, srcs: _skip_unless_builtin(_has_other_sources(srcs), compiler)),
}

def lone_source(unit, srcs, compiler, copts = []):
    """Returns the one SysY file of srcs, if a CompilerInfo builds a unit's program from that alone, with no flag but -std. Otherwise None."""
    is_alone = unit.standalone and len(srcs) == 1 and (compiler.foreign or not has_other_flags(unit.copts + list(copts)))
    return srcs[0] if is_alone and not has_extension(srcs[0].basename, BUILTIN_ONLY_EXTENSIONS) else None

def build_program(ctx, name, unit, compiler, tolerant, side_outputs = {}, scoreboard = False, intermediates = True, reference = None, batch = None):
    """Declares the actions that turn a translation unit into NAME.elf.

    Args:
      ctx: The context of a rule with FLAG_ATTRS and the toolchain.
      name: The stem of the files to declare.
      unit: The translation unit.
      compiler: A CompilerInfo.
      tolerant: Whether a failure goes into status files, and leaves the build standing.
      side_outputs: Further files for the built-in linker to write, by the flag that names each.
      scoreboard: Whether a compiler that lacks its interpreter or a library has crashed. Otherwise that fails the action.
      intermediates: Whether the built-in compiler offers output groups.
      reference: For ProgramInfo.reference.
      batch: If set, the programs to build apart, as for build_bundle. The executable is then their bundle.

    Returns:
      A ProgramInfo.
    """
    executable = None if batch else ctx.actions.declare_file(name + ".elf")

    # Beside the sources, these could collide with a generated NAME.s or NAME.ll among them.
    stem = "%s.build/%s" % (name, name.rpartition("/")[2])
    coverage_map = None
    if batch:
        statuses = []
        executable, groups = build_bundle(ctx, stem, unit, compiler, batch, intermediates)
    elif compiler.foreign:
        attempt = executable if tolerant else ctx.actions.declare_file(stem + ".elf")
        statuses, groups = compile_foreign(ctx, stem, compiler.foreign, unit, attempt, side_outputs, scoreboard)
        if not tolerant:
            spec = {"output": executable.path, "program": attempt.path, "statuses": [file.path for file in statuses]}
            run_runner(ctx, "SysyCheck", "require", spec, [attempt] + statuses, [executable])
    else:
        status = ctx.actions.declare_file(stem + ".status") if tolerant else None
        statuses = [status]

        # The link gathers the maps of the libraries, so it needs one even if this target is filtered out.
        coverage_map = ctx.actions.declare_file(stem + ".coverage.json") if ctx.configuration.coverage_enabled else None
        groups = compile_whole_program(ctx, stem, unit, executable, side_outputs | {"-coverage": coverage_map, "-status": status}, intermediates)
    return ProgramInfo(
        compiler = compiler.name if compiler.foreign else "",
        coverage_map = coverage_map,
        executable = executable,
        march = target_march(ctx, compiler.target, compiler.foreign.linkopts if compiler.foreign else ctx.toolchains[TOOLCHAIN_TYPE].copts + unit.copts),
        output_groups = groups,
        reference = reference,
        source = None if batch else lone_source(unit, unit.srcs, compiler),
        statuses = statuses if tolerant else [],
        std = unit.std,
        target = compiler.target,
    )

def program_from_attributes(ctx, tolerant, batch = None):
    """Builds the program of a rule with PROGRAM_ATTRS.

    Args:
      ctx: The rule's context.
      tolerant: As for build_program.
      batch: As for build_program.

    Returns:
      A ProgramInfo.
    """
    unit = unit_from_attributes(ctx)
    if not unit.srcs:
        fail("%s has no source in srcs" % display_label(ctx.label))
    compiler, flagged = ctx.attr.compiler[CompilerInfo], ctx.attr._compiler[CompilerInfo]
    if compiler.foreign and not (unit.standalone and all([has_extension(file.basename, SOURCE_EXTENSIONS + [TEXT_EXTENSION]) for file in unit.srcs])):
        fail(("%s cannot be built with %s: only the built-in compiler takes deps, headers, defines, and srcs that are not SysY. " +
              'Set compiler = "@rules_sysy//toolchains:sysy" on it') % (display_label(ctx.label), compiler.name))
    reference = None
    if not compiler.is_reference:
        trusted = flagged if flagged.is_reference else BUILTIN_COMPILER
        reference = build_program(ctx, ctx.label.name + ".build/reference/program", unit, trusted, tolerant = True, intermediates = False, batch = batch)
    return build_program(ctx, ctx.label.name, unit, compiler, tolerant, reference = reference, batch = batch)
