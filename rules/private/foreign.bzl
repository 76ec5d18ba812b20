"""Actions that build a program with a sysy_compiler."""

load(":builtin.bzl", "run_sysy")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")
load(":unit.bzl", "march")

visibility("//...")

# The machine's own tools are not among an action's inputs, so no other machine may run it or reuse its result.
HOST_REQUIREMENTS = {"no-remote": "1"}

_LINK_TIME_LIMIT = 300

def run_runner(ctx, mnemonic, command, spec, inputs, outputs, tools = [], on_host = False):
    """Declares a run of `runner COMMAND SPEC`.

    Args:
      ctx: The context of a rule with the toolchain.
      mnemonic: The action's mnemonic.
      command: The runner's command.
      spec: A dict that becomes its JSON argument.
      inputs: The files that it reads.
      outputs: The files that it writes, the main one first.
      tools: Programs that it starts.
      on_host: Whether it uses tools of this machine.
    """
    ctx.actions.run(
        executable = ctx.toolchains[TOOLCHAIN_TYPE].runner,
        arguments = [command, json.encode(spec)],
        inputs = inputs,
        outputs = outputs,
        tools = tools,
        mnemonic = mnemonic,
        progress_message = "Building %{output}",
        execution_requirements = HOST_REQUIREMENTS if on_host else {},
        use_default_shell_env = True,
        toolchain = TOOLCHAIN_TYPE,
    )

def _compile(ctx, foreign, srcs, output, status):
    run_runner(
        ctx,
        "SysyForeignCompile",
        "foreign",
        {
            "command": [word.replace("{march}", march(ctx)) for word in foreign.command],
            "env": foreign.env,
            "memory_limit": foreign.memory_limit,
            "output": output.path,
            "problem": foreign.problem,
            "sources": [file.path for file in srcs],
            "status": status.path,
            "time_limit": foreign.time_limit,
            "tool": foreign.tool,
            "writes": foreign.writes,
        },
        inputs = depset(srcs, transitive = [foreign.data]),
        outputs = [output, status],
        tools = foreign.tools,
        on_host = foreign.local,
    )

def _link_with_gcc(ctx, foreign, assembly, executable, status):
    extras = foreign.link_srcs + [foreign.gcc.runtime]

    # -save-temps keeps a random temporary name out of the symbol table.
    command = ["{root}/" + foreign.gcc.tool.path, "-march=" + march(ctx), "-static", "-pthread", "-save-temps", "-o", "{out}", "{src}"]
    run_runner(
        ctx,
        "SysyHostLink",
        "foreign",
        {
            "command": command + ["{root}/" + file.path for file in extras] + foreign.linkopts + ["-lm"],
            "output": executable.path,
            "sources": [assembly.path],
            "status": status.path,
            "time_limit": _LINK_TIME_LIMIT,
            "writes": "{out}",
        },
        inputs = [assembly, foreign.gcc.tool] + extras,
        outputs = [executable, status],
        on_host = True,
    )

def compile_foreign(ctx, name, foreign, srcs, executable, compile_status, link_status, side_outputs):
    """Compiles sources with another compiler, and links the result. No failure of either fails the build.

    Args:
      ctx: The rule's context.
      name: The stem of the files to declare.
      foreign: CompilerInfo.foreign.
      srcs: The SysY sources.
      executable: The file to write.
      compile_status: The status file of compiling.
      link_status: The status file of linking.
      side_outputs: As for run_sysy, for the built-in linker.

    Returns:
      Output groups.
    """
    assembly, object = [ctx.actions.declare_file(name + extension) for extension in (".s", ".o")]
    groups = {"asm": depset([assembly]), "object": depset([object])}
    product = assembly
    flags = [] if foreign.gcc else foreign.linkopts
    if foreign.emits == "llvm":
        # What is measured is that compiler's optimizer, not ours.
        product, flags = ctx.actions.declare_file(name + ".ll"), ["-O0"] + flags
        groups["ir"] = depset([product])

        # With a status, bad IR is an empty file here and a failure of the link.
        lowering_status = ctx.actions.declare_file(name + ".s.status") if foreign.gcc else None
        run_sysy(ctx, "SysyEmit", assembly, ["-S"] + flags, [product], side_outputs = {"-status": lowering_status})

    _compile(ctx, foreign, srcs, product, compile_status)
    run_sysy(ctx, "SysyEmit", object, ["-c"] + flags, [product])
    if foreign.gcc:
        _link_with_gcc(ctx, foreign, assembly, executable, link_status)
    else:
        run_sysy(ctx, "SysyLink", executable, flags, [product] + foreign.link_srcs, side_outputs = side_outputs | {"-status": link_status})
    return groups
