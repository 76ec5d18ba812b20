"""sysy_binary: a static executable."""

load(":case.bzl", "RUN_GROUP", "runnable_case", "write_launcher")
load(":program.bzl", "PROGRAM_ATTRS", "program_from_attributes")
load(":providers.bzl", "ProgramInfo")
load(":text.bzl", "runfiles_path")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

visibility("//...")

def _sysy_binary_impl(ctx):
    program = program_from_attributes(ctx, tolerant = False)
    case = runnable_case(ctx, "run", program, runfiles_path)
    return [
        DefaultInfo(
            executable = write_launcher(ctx, ctx.label.name + ".sh", case.runner, "run", case.spec),
            files = depset([program.executable]),
            runfiles = case.runfiles,
        ),
        OutputGroupInfo(**program.output_groups),
        coverage_common.instrumented_files_info(ctx, source_attributes = ["srcs"], dependency_attributes = ["deps"]),
        program,
    ]

sysy_binary = rule(
    _sysy_binary_impl,
    doc = "A static executable for RISC-V64, or for the target of its `compiler`: `NAME.elf`, optimized as a whole with its libraries. `bazel run` runs it under the emulator.",
    attrs = PROGRAM_ATTRS,
    exec_groups = {"run": RUN_GROUP},
    executable = True,
    provides = [ProgramInfo],
    toolchains = [TOOLCHAIN_TYPE],
)
