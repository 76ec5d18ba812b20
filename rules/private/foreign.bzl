"""Actions that build a program with a sysy_compiler."""

load(":builtin.bzl", "run_sysy")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")
load(":unit.bzl", "march")

visibility("//...")

# An action that starts this machine's own tools can run on no other, and shares no result.
HOST_REQUIREMENTS = {"no-remote": "1"}

_LINK_TIME_LIMIT = 300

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

def _compile(ctx, foreign, srcs, output, status, scoreboard):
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
            "scoreboard": scoreboard,
            "sources": [file.path for file in srcs],
            "status": status.path,
            "time_limit": foreign.time_limit,
            "tool": foreign.tool,
            "writes": foreign.writes,
        },
        inputs = depset(srcs, transitive = [foreign.data]),
        outputs = [output, status],
        tools = foreign.tools,
        requirements = HOST_REQUIREMENTS if foreign.local else {},
    )

def _link_with_gcc(ctx, foreign, assembly, executable, status, scoreboard):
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
            "scoreboard": scoreboard,
            "sources": [assembly.path],
            "status": status.path,
            "time_limit": _LINK_TIME_LIMIT,
            "writes": "{out}",
        },
        inputs = [assembly, foreign.gcc.tool] + extras,
        outputs = [executable, status],
        requirements = HOST_REQUIREMENTS,
    )

def compile_foreign(ctx, name, foreign, srcs, executable, compile_status, link_status, side_outputs, scoreboard):
    """Compiles sources with another compiler, and links the result. Only a fault of the machine fails the build.

    Args:
      ctx: The rule's context.
      name: The stem of the files to declare.
      foreign: CompilerInfo.foreign.
      srcs: The SysY sources.
      executable: The file to write.
      compile_status: The status file of compiling.
      link_status: The status file of linking.
      side_outputs: As for run_sysy, for the built-in linker.
      scoreboard: As for build_program.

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

    _compile(ctx, foreign, srcs, product, compile_status, scoreboard)
    run_sysy(ctx, "SysyEmit", object, ["-c"] + flags, [product])
    if foreign.gcc:
        _link_with_gcc(ctx, foreign, assembly, executable, link_status, scoreboard)
    else:
        run_sysy(ctx, "SysyLink", executable, flags, [product] + foreign.link_srcs, side_outputs = side_outputs | {"-status": link_status})
    return groups
