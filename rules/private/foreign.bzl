"""Actions that build a program with a sysy_compiler."""

load(":builtin.bzl", "run_sysy")
load(":steps.bzl", "builtin_flags", "foreign_steps")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

visibility("//...")

# An action that starts this machine's own tools can run on no other, and shares no result.
HOST_REQUIREMENTS = {"no-remote": "1"}

# The output group of each kind of product.
OUTPUT_GROUPS = {".ll": "ir", ".o": "object", ".s": "asm"}

def run_runner(ctx, mnemonic, command, spec, inputs, outputs, tools = [], requirements = {}):
    """Declares a run of `runner COMMAND SPEC`.

    Args:
      ctx: The context of a rule with the toolchain.
      mnemonic: The action's mnemonic.
      command: The runner's command.
      spec: What becomes its JSON argument, or a file of JSON among the inputs.
      inputs: The files that it reads.
      outputs: The files that it writes, the main one first.
      tools: Programs that it starts.
      requirements: Its execution requirements.
    """
    ctx.actions.run(
        executable = ctx.toolchains[TOOLCHAIN_TYPE].runner,
        arguments = [command, "@" + spec.path if type(spec) == "File" else json.encode(spec)],
        inputs = inputs,
        outputs = outputs,
        tools = tools,
        mnemonic = mnemonic,
        progress_message = "Building %{output}",
        execution_requirements = requirements,
        use_default_shell_env = True,
        toolchain = TOOLCHAIN_TYPE,
    )

def run_tool_step(ctx, step, command, spec, inputs, outputs):
    """Declares the action of a step that has a `job`. The other arguments are as for run_runner."""
    run_runner(ctx, step.mnemonic, command, spec, depset(inputs, transitive = [step.inputs]), outputs, step.tools, HOST_REQUIREMENTS if step.local else {})

def compile_foreign(ctx, name, foreign, unit, executable, side_outputs, scoreboard):
    """Compiles sources with another compiler, and links the result. Only a fault of the machine fails the build.

    Args:
      ctx: The rule's context.
      name: The stem of the files to declare.
      foreign: CompilerInfo.foreign.
      unit: The translation unit.
      executable: The file to write.
      side_outputs: As for run_sysy, for the built-in linker.
      scoreboard: As for build_program.

    Returns:
      The status file of each step, and the output groups.
    """
    inputs, statuses, products = unit.srcs, [], {}
    for step in foreign_steps(ctx, foreign, unit.std):
        is_link = step.extension == ".elf"
        product = executable if is_link else ctx.actions.declare_file(name + step.extension)
        status = ctx.actions.declare_file(name + step.extension + ".status")
        if step.job:
            spec = step.job | {"output": product.path, "scoreboard": scoreboard and not statuses, "sources": [file.path for file in inputs], "status": status.path}
            run_tool_step(ctx, step, "foreign", spec, inputs, [product, status])
        else:
            run_sysy(ctx, step.mnemonic, product, step.flags, inputs + step.operands, side_outputs = (side_outputs if is_link else {}) | {"-status": status})
        inputs = [product]
        statuses.append(status)
        if not is_link:
            products[step.extension] = product

    first = products.values()[0]
    for extension, mode in [(".s", "-S"), (".o", "-c")]:
        if extension not in products and not foreign.target.link:
            products[extension] = ctx.actions.declare_file(name + extension)
            run_sysy(ctx, "SysyEmit", products[extension], [mode] + builtin_flags(foreign, unit.std), [first])
    return statuses, {OUTPUT_GROUPS[extension]: depset([product]) for extension, product in products.items()}
