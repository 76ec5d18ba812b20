"""Builds a program with whichever compiler applies."""

load(":builtin.bzl", "compile_whole_program")
load(":foreign.bzl", "compile_foreign", "run_runner")
load(":providers.bzl", "CompilerInfo", "ProgramInfo")
load(":text.bzl", "display_label")
load(":unit.bzl", "SOURCE_EXTENSIONS", "UNIT_ATTRS", "unit_from_attributes")

visibility("//...")

PROGRAM_ATTRS = UNIT_ATTRS | {
    "compiler": attr.label(
        doc = "The `sysy_compiler` to build with, whatever `--@rules_sysy//toolchains:compiler` says.",
        providers = [CompilerInfo],
    ),
    "srcs": attr.label_list(
        doc = "SysY sources (`.sy`, `.sysy`, `.c`), read in order as one unit; private headers (`.h`); and `.ll`, `.s` and `.o` files to link.",
        allow_files = SOURCE_EXTENSIONS + [".h", ".ll", ".s", ".o"],
    ),
    "_compiler": attr.label(default = "//toolchains:compiler", providers = [CompilerInfo]),
}

def build_program(ctx, name, unit, compiler, tolerant, side_outputs = {}):
    """Declares the actions that turn a translation unit into NAME.elf.

    Args:
      ctx: The context of a rule with FLAG_ATTRS and the toolchain.
      name: The stem of the files to declare.
      unit: The translation unit.
      compiler: A CompilerInfo.
      tolerant: Whether a failure goes into status files, and leaves the build standing.
      side_outputs: Further files for the built-in linker to write, by the flag that names each.

    Returns:
      A ProgramInfo.
    """
    executable = ctx.actions.declare_file(name + ".elf")

    # Beside the sources, these could collide with a generated NAME.s or NAME.ll among them.
    stem = "%s.build/%s" % (name, name.rpartition("/")[2])
    compile_status = ctx.actions.declare_file(stem + ".status") if tolerant or compiler.foreign else None
    link_status, coverage_map = None, None
    if compiler.foreign:
        link_status = ctx.actions.declare_file(stem + ".link.status")
        attempt = executable if tolerant else ctx.actions.declare_file(stem + ".elf")
        groups = compile_foreign(ctx, stem, compiler.foreign, unit.srcs, attempt, compile_status, link_status, side_outputs)
        if not tolerant:
            spec = {"compile_status": compile_status.path, "link_status": link_status.path, "output": executable.path, "program": attempt.path}
            run_runner(ctx, "SysyCheck", "require", spec, [attempt, compile_status, link_status], [executable])
    else:
        # The link gathers the maps of the libraries, so it needs one even if this target is filtered out.
        coverage_map = ctx.actions.declare_file(stem + ".coverage.json") if ctx.configuration.coverage_enabled else None
        groups = compile_whole_program(ctx, stem, unit, executable, side_outputs | {"-coverage": coverage_map, "-status": compile_status})
    return ProgramInfo(
        compile_status = compile_status if tolerant else None,
        compiler = compiler.name if compiler.foreign else "",
        coverage_map = coverage_map,
        executable = executable,
        link_status = link_status if tolerant else None,
        output_groups = groups,
    )

def _choose_compiler(ctx, unit):
    compiler = (ctx.attr.compiler or ctx.attr._compiler)[CompilerInfo]
    if not compiler.foreign or (unit.standalone and all(["." + file.extension in SOURCE_EXTENSIONS for file in unit.srcs])):
        return compiler
    if ctx.attr.compiler:
        fail(("%s cannot be built with %s: only the built-in compiler takes deps, headers, defines, " +
              "and srcs that are not SysY") % (display_label(ctx.label), compiler.name))
    return CompilerInfo(name = "sysy", foreign = None)

def program_from_attributes(ctx, tolerant):
    """Builds the program of a rule with PROGRAM_ATTRS.

    Args:
      ctx: The rule's context.
      tolerant: As for build_program.

    Returns:
      A ProgramInfo.
    """
    unit = unit_from_attributes(ctx)
    if not unit.srcs:
        fail("%s has no source in srcs" % display_label(ctx.label))
    return build_program(ctx, ctx.label.name, unit, _choose_compiler(ctx, unit), tolerant)
