"""Describes a case to the runner, for a test or for an action."""

load(":emulator.bzl", "EMULATOR_TYPES", "emulator_for")
load(":text.bzl", "runfiles_path", "shell_quote")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

visibility("//...")

# Where programs run. It has the runner and the emulator of one platform,
# which need not be the platform that compiles, and is never the target platform.
RUN_GROUP = exec_group(toolchains = [TOOLCHAIN_TYPE] + EMULATOR_TYPES)

# Where programs are simulated, which any platform can do.
SIMULATE_GROUP = exec_group(toolchains = [TOOLCHAIN_TYPE])

_LAUNCHER = """\
#!/bin/sh
if [ -d "$0.runfiles" ]; then RUNFILES_DIR=$0.runfiles; fi
cd "$RUNFILES_DIR"/{workspace} || exit
export RUNFILES_DIR="${{PWD%/*}}"
{body}
"""

def _emulator(emulator, program, path):
    spec = {"args": emulator.args, "march": program.march, "problem": emulator.problem, "qemu": emulator.qemu, "tool": path(emulator.tool)}
    return struct(board = emulator.board, runfiles = emulator.runfiles, spec = {"emulator": spec})

def _simulator(ctx, tool, simulation, path):
    if not tool:
        fail("this release has no simulator for the machine that runs actions: build cmd/simulator, and name it in your sysy_toolchain")
    return struct(board = False, runfiles = ctx.runfiles([tool]), spec = {"simulator": simulation | {"tool": path(tool)}})

def runnable_case(ctx, group, program, path, stdin = None, expected = None, comparator = None, time_limit = 0, simulation = None, exit_code = True):
    """Gathers what running a program on one input takes.

    Args:
      ctx: The rule's context.
      group: The name of its RUN_GROUP, or with `simulation` of its SIMULATE_GROUP.
      program: A ProgramInfo.
      path: `exec_path` for an action, or `runfiles_path` for a launcher.
      stdin: The input file, or None.
      expected: The .out file, or None.
      comparator: An executable target that compares outputs, or None.
      time_limit: Seconds, or 0 for none.
      simulation: A dict of `core` and `budget`, to run it in the simulator and not the emulator.
      exit_code: Whether the expected output ends in the exit code.

    Returns:
      A struct of `spec` (a dict: the JSON form of trial.Case), `runner`, `runfiles`
      (every file needed) and `board` (whether the emulator of the program's target is real hardware).
    """
    toolchains = ctx.exec_groups[group].toolchains
    runner = toolchains[TOOLCHAIN_TYPE].runner
    machine = _simulator(ctx, toolchains[TOOLCHAIN_TYPE].simulator, simulation, path) if simulation else _emulator(emulator_for(ctx, group, program.target), program, path)
    compare = comparator[DefaultInfo].files_to_run.executable if comparator else None

    # Neither the compiler nor the sources are here: only a changed executable runs again.
    files = [runner, program.executable, program.coverage_map, stdin, expected, compare] + program.statuses
    runfiles = ctx.runfiles([file for file in files if file]).merge(machine.runfiles)
    if comparator:
        runfiles = runfiles.merge(comparator[DefaultInfo].default_runfiles)
    return struct(
        board = machine.board,
        runfiles = runfiles,
        runner = runner,
        spec = machine.spec | {
            "comparator": path(compare),
            "expected": path(expected),
            "program": path(program.executable),
            "statuses": [path(file) for file in program.statuses],
            "stdin": path(stdin),
            "stdout_only": not exit_code,
            "time_limit": time_limit,
        },
    )

def write_script(ctx, name, lines):
    """Returns a new shell script that runs lines in its runfiles, where `runfiles_path` holds."""

    # Bazel's test wrapper cannot start a file that has a space in its path.
    script = ctx.actions.declare_file(name.replace("%", "%25").replace(" ", "%20"))
    ctx.actions.write(script, _LAUNCHER.format(workspace = shell_quote(ctx.workspace_name), body = "\n".join(lines)), is_executable = True)
    return script

def script_word(file):
    """Returns the word by which a script of write_script runs a file."""
    return shell_quote("./" + runfiles_path(file))

def write_launcher(ctx, name, runner, command, spec):
    """Returns a new script that runs `runner COMMAND SPEC`, followed by its own arguments. The spec is a dict, or a file of JSON."""
    word = "@" + runfiles_path(spec) if type(spec) == "File" else json.encode(spec)
    return write_script(ctx, name, ['exec %s %s %s "$@"' % (script_word(runner), command, shell_quote(word))])
