"""Actions that build a batch's programs. Each takes one step for them all, and writes one bundle."""

load(":builtin.bzl", "run_sysy_on_batch")
load(":foreign.bzl", "OUTPUT_GROUPS", "run_tool_step")
load(":steps.bzl", "foreign_steps")

visibility("//...")

def _declare_bundle(ctx, stem, extension):
    return ctx.actions.declare_file(stem + extension + ".zip")

def _with_builtin(ctx, stem, unit, programs, intermediates):
    def build(mnemonic, extension, flags, coverage = False, operands = []):
        bundle = _declare_bundle(ctx, stem, extension)
        run_sysy_on_batch(ctx, mnemonic, bundle, extension, flags, programs = programs, operands = operands, unit = unit, coverage = coverage)
        return bundle

    executables = build("SysyLink", ".elf", [], ctx.configuration.coverage_enabled, unit.exported.linked.to_list())
    modes = {".ll": "-emit-llvm", ".o": "-c", ".s": "-S"} if intermediates else {}
    return executables, {OUTPUT_GROUPS[extension]: depset([build("SysyEmit", extension, [mode])]) for extension, mode in modes.items()}

def _with_foreign(ctx, stem, foreign, std, programs):
    sources = [source for source, _, _ in programs]
    before, groups = None, {}
    for step in foreign_steps(ctx, foreign, std):
        bundle = _declare_bundle(ctx, stem, step.extension)
        if not step.job:
            run_sysy_on_batch(ctx, step.mnemonic, bundle, step.extension, step.flags, before = before, operands = step.operands)
        elif before:
            run_tool_step(ctx, step, "batch", step.job | {"extension": step.extension, "from": before.path, "output": bundle.path}, [before], [bundle])
        else:
            # A command line could not hold the paths of a large batch.
            spec = ctx.actions.declare_file(stem + ".sources.json")
            ctx.actions.write(spec, json.encode(step.job | {"extension": step.extension, "output": bundle.path, "sources": [file.path for file in sources]}))
            run_tool_step(ctx, step, "batch", spec, sources + [spec], [bundle])
        if step.extension in OUTPUT_GROUPS:
            groups[OUTPUT_GROUPS[step.extension]] = depset([bundle])
        before = bundle
    return before, groups

def build_bundle(ctx, name, unit, compiler, programs, intermediates):
    """Builds programs of one source each. Only a fault of the machine fails the build.

    Args:
      ctx: The context of a rule with FLAG_ATTRS and the toolchain.
      name: The stem of the files to declare.
      unit: What the programs share: headers, macros, libraries and flags.
      compiler: A CompilerInfo.
      programs: For each, its source, a tuple of its own flags for the built-in compiler, and None or the input of a check.
      intermediates: Whether the built-in compiler offers output groups.

    Returns:
      The bundle of executables, and output groups of the other bundles.
    """
    if compiler.foreign:
        return _with_foreign(ctx, name, compiler.foreign, unit.std, programs)
    return _with_builtin(ctx, name, unit, programs, intermediates)
