"""Actions that run the built-in compiler."""

load(":settings.bzl", "FlagInfo")
load(":text.bzl", "display_label")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")
load(":unit.bzl", "include_path", "march")

visibility("//...")

_WORKER_REQUIREMENTS = {
    "requires-worker-protocol": "proto",
    "supports-multiplex-sandboxing": "1",
    "supports-multiplex-workers": "1",
    "supports-path-mapping": "1",
    "supports-worker-cancellation": "1",
    "supports-workers": "1",
    # Every kind of action goes to one process, and so shares its caches.
    "worker-key-mnemonic": "Sysy",
}

def _operand(file):
    # Neither a flag to the compiler nor a flagfile to Bazel.
    return "./" + file.path if file.path[0] in "-@" else file.path

def _program_words(program):
    source, flags, stdin = program
    return ["-program=" + source.short_path.removeprefix("../")] + list(flags) + [_operand(source)] + (["-stdin=" + stdin.path] if stdin else [])

def _new_args(ctx):
    args = ctx.actions.args()
    args.use_param_file("@%s", use_always = True)
    args.set_param_file_format("multiline")
    return args

def _add_inputs(ctx, args, flags, operands, unit, indirect):
    """Adds the flags and the inputs of a run. The arguments are as for run_sysy."""
    args.add("-march=" + march(ctx))
    if ctx.attr._mtune[FlagInfo].value != "generic":
        args.add("-mtune=" + ctx.attr._mtune[FlagInfo].value)
    if ctx.var["COMPILATION_MODE"] == "dbg":
        args.add_all(["-O0", "-g"])
    args.add_all(ctx.toolchains[TOOLCHAIN_TYPE].copts)
    args.add_all(flags)

    # Without a unit too: another compiler's assembly may hold an .include.
    args.add("-target=" + display_label(ctx.label))
    if unit:
        args.add_all(unit.headers, format_each = "-header=%s")
        args.add_all(unit.exported.includes, map_each = include_path, format_each = "-I%s", uniquify = True)
        args.add_all(unit.exported.defines, format_each = "-D%s")
        args.add_all(unit.local_defines, format_each = "-D%s")
        args.add_all(unit.copts)
    args.add_all(indirect, format_each = "-indirect=%s")
    args.add_all(operands, map_each = _operand)

def _run(ctx, mnemonic, args, inputs, unit, outputs):
    ctx.actions.run(
        executable = ctx.toolchains[TOOLCHAIN_TYPE].compiler,
        arguments = [args],
        inputs = depset(inputs, transitive = [unit.headers] if unit else []),
        outputs = outputs,
        mnemonic = mnemonic,
        progress_message = "Building %{output}",
        execution_requirements = _WORKER_REQUIREMENTS,
        toolchain = TOOLCHAIN_TYPE,
    )

def unit_modules(unit):
    """Returns the library modules whose names a unit sees, and those beneath them."""
    direct = [library.module for library in unit.exported.imports.to_list()]
    is_direct = {module: True for module in direct}
    return direct, [module for module in unit.exported.modules.to_list() if module not in is_direct]

def run_sysy(ctx, mnemonic, output, flags, operands, unit = None, indirect = [], side_outputs = {}, command = None, stdin = None):
    """Declares one run of the built-in compiler.

    Args:
      ctx: The context of a rule with FLAG_ATTRS and the toolchain.
      mnemonic: The action's mnemonic.
      output: The file for `-o`, or None.
      flags: The mode and other flags.
      operands: The input files, in order.
      unit: The translation unit whose headers, macros and flags apply, if any.
      indirect: Modules to link without importing their names.
      side_outputs: Further files that it writes, by the flag that names each. None is left out.
      command: The subcommand, if any.
      stdin: For `check`, the program's input.
    """
    side_outputs = {flag: file for flag, file in side_outputs.items() if file}
    outputs = [output] if output else []
    inputs = [stdin] if stdin else []
    args = _new_args(ctx)
    if command:
        args.add(command)
    _add_inputs(ctx, args, flags, operands, unit, indirect)
    for flag, file in side_outputs.items():
        args.add(file, format = flag + "=%s")
    args.add_all(inputs, format_each = "-stdin=%s")
    args.add_all("-o", outputs)
    _run(ctx, mnemonic, args, operands + indirect + inputs, unit, outputs + side_outputs.values())

def run_sysy_on_batch(ctx, mnemonic, bundle, extension, flags, programs = [], before = None, operands = [], unit = None, coverage = False, command = None):
    """Declares a run of the built-in compiler on each program of a batch, in one action.

    Args:
      ctx: As for run_sysy.
      mnemonic: The action's mnemonic.
      bundle: The file to write.
      extension: That of each product in the bundle.
      flags: The mode and other flags.
      programs: As for build_bundle, if this is their first step.
      before: The bundle of the step before, if there is one.
      operands: Further inputs of every program.
      unit: What the programs share, if they are SysY.
      coverage: Whether the programs count what they execute.
      command: As for run_sysy.
    """
    direct, indirect = unit_modules(unit) if unit else ([], [])
    args = _new_args(ctx)
    args.add(bundle, format = "-batch=%s")
    args.add("-extension=" + extension)
    if before:
        args.add(before, format = "-from=%s")
    if coverage:
        args.add("-with-coverage")
    if command:
        args.add(command)
    _add_inputs(ctx, args, flags, direct + operands, unit, indirect)
    args.add_all(programs, map_each = _program_words)
    inputs = [before] if before else [file for source, _, stdin in programs for file in (source, stdin) if file]
    _run(ctx, mnemonic, args, inputs + direct + operands + indirect, unit, [bundle])

def compile_whole_program(ctx, name, unit, executable, side_outputs, intermediates):
    """Compiles and links a unit with its libraries, in one action.

    Args:
      ctx: The rule's context.
      name: The stem of the files to declare.
      unit: The translation unit.
      executable: The file to write.
      side_outputs: As for run_sysy.
      intermediates: Whether to offer the assembly, IR and object too.

    Returns:
      Output groups, whose actions run only when asked for.
    """
    direct, indirect = unit_modules(unit)
    linked = [file for file in unit.exported.linked.to_list() if file not in unit.srcs]
    run_sysy(ctx, "SysyLink", executable, [], direct + unit.srcs + linked, unit, indirect, side_outputs)

    groups = {}
    compiled = [file for file in unit.srcs if file.extension not in ("s", "o")]
    if compiled and intermediates:
        for group, extension, mode in [("asm", "s", "-S"), ("ir", "ll", "-emit-llvm"), ("object", "o", "-c")]:
            output = ctx.actions.declare_file("%s.%s" % (name, extension))
            run_sysy(ctx, "SysyEmit", output, [mode], direct + compiled, unit, indirect)
            groups[group] = depset([output])
    return groups
