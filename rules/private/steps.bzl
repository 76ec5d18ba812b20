"""The steps from a source to an executable under a sysy_compiler. They name no case, so one program and a batch share them."""

load(":dialect.bzl", "BUAA", "dialect_flags")
load(":settings.bzl", "FlagInfo")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")
load(":unit.bzl", "march", "target_march")

visibility("//...")

_LINK_TIME_LIMIT = 300

def _tool_step(mnemonic, extension, job, inputs, tools = [], local = False):
    """Returns a step that the runner takes. The job is the JSON form of foreign.Tool."""
    return struct(extension = extension, inputs = inputs, job = job, local = local, mnemonic = mnemonic, tools = tools)

def _builtin_step(mnemonic, extension, flags, operands = []):
    """Returns a step that the built-in compiler takes. The operands follow the product of the step before."""
    return struct(extension = extension, flags = flags, job = None, mnemonic = mnemonic, operands = operands)

def _compile(ctx, foreign, std):
    command = foreign.command + (foreign.buaa_args if std == BUAA else [])
    job = {
        "command": [word.replace("{march}", target_march(ctx, foreign.target)) for word in command],
        "env": foreign.env,
        "machine": foreign.target.machine,
        "memory_limit": foreign.memory_limit,
        "problem": foreign.problem,
        "reads": foreign.reads,
        "time_limit": foreign.time_limit,
        "tool": foreign.tool,
        "writes": foreign.writes,
    }
    return _tool_step("SysyForeignCompile", ".ll" if foreign.emits == "llvm" else ".s", job, foreign.data, foreign.tools, foreign.local)

def _target_step(ctx, foreign, mnemonic, extension, command, job, files = [], flags = []):
    """Returns a step that runs a command of the target. The files and the flags follow the product of the step before."""
    words = []
    for word in command.words:
        words.append(word.replace("{march}", target_march(ctx, foreign.target)))
        if word == "{src}":
            words += ["{root}/" + file.path for file in files] + flags
    job = job | {"command": words, "time_limit": _LINK_TIME_LIMIT, "writes": "{out}"}
    return _tool_step(mnemonic, extension, job, depset(files, transitive = [command.inputs]), command.tools, command.local)

def _lower(ctx, foreign):
    return _target_step(ctx, foreign, "SysyLower", ".s", foreign.target.lower, {"lowers_for": foreign.target.machine, "role": "LLVM back end"})

def _link(ctx, foreign, std):
    files = foreign.link_srcs + (foreign.link.buaa_runtime if std == BUAA else foreign.link.runtime)
    if not foreign.link.words:
        return _tool_step("SysyJoin", ".elf", {"append": [file.path for file in files]}, depset(files))

    # Objects are named after their sources, and a case may have the name of a helper.
    job = {"reads": "compiler_output.s", "role": "linker"}
    return _target_step(ctx, foreign, "SysyHostLink", ".elf", foreign.link, job, files, foreign.linkopts)

def builtin_flags(foreign, std):
    """Returns the flags with which the built-in compiler reads another compiler's product."""

    # What is measured is that compiler's optimizer, not ours.
    return (["-O0"] if foreign.emits == "llvm" else []) + dialect_flags(std if std == BUAA else "") + ([] if foreign.link else foreign.linkopts)

def foreign_steps(ctx, foreign, std = ""):
    """Lists the steps of a compiler.

    Args:
      ctx: The context of a rule with FLAG_ATTRS.
      foreign: CompilerInfo.foreign.
      std: The dialect of the source.

    Returns:
      Structs. Each step reads the product of the one before, and writes a status and a file with its
      `extension`. The first compiles the source, and the last links. One with a `job` is the runner's.
    """
    steps = [_compile(ctx, foreign, std)]
    if not foreign.link:
        return steps + [_builtin_step("SysyLink", ".elf", builtin_flags(foreign, std), foreign.link_srcs)]
    if foreign.emits == "llvm" and foreign.target.lower:
        steps.append(_lower(ctx, foreign))
    elif foreign.emits == "llvm":
        steps.append(_builtin_step("SysyEmit", ".s", ["-S"] + builtin_flags(foreign, std)))
    return steps + [_link(ctx, foreign, std)]

def step_as_job(ctx, step, role = "linker"):
    """Returns a step that has a `job`, for use outside an action. One of the built-in compiler starts it as any other tool.

    Args:
      ctx: The context of a rule with FLAG_ATTRS and the toolchain.
      step: One of foreign_steps.
      role: What messages call the built-in compiler.

    Returns:
      The step.
    """
    if step.job:
        return step
    toolchain = ctx.toolchains[TOOLCHAIN_TYPE]
    sysy = toolchain.compiler.executable
    words = ["{root}/" + sysy.path, "-march=" + march(ctx)] + toolchain.copts + step.flags + ["-o", "{out}", "{src}"]
    job = {"command": words + ["{root}/" + file.path for file in step.operands], "role": role, "time_limit": _LINK_TIME_LIMIT, "writes": "{out}"}
    return _tool_step(step.mnemonic, step.extension, job, depset([sysy] + step.operands))

def builtin_compiler_job(ctx):
    """Returns the built-in compiler's whole way from a source to an executable, as a step like those of step_as_job."""
    flags = ["-mtune=" + ctx.attr._mtune[FlagInfo].value] + (["-O0"] if ctx.var["COMPILATION_MODE"] == "dbg" else [])
    return step_as_job(ctx, _builtin_step("SysyCompile", ".elf", flags), role = "compiler")
