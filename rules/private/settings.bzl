"""The rules behind the flags and the names of the built-in compiler and its target in //toolchains."""

load(":providers.bzl", "CompilerInfo", "TargetInfo")

visibility("//...")

FlagInfo = provider("The value of a flag.", fields = ["value"])

# The cores of internal/core.
CORES = ["boom", "u74"]

def _string_flag_impl(ctx):
    if ctx.attr.values and ctx.build_setting_value not in ctx.attr.values:
        fail("%s must be one of %s, not %r" % (ctx.label.name, ", ".join(ctx.attr.values), ctx.build_setting_value))
    return [FlagInfo(value = ctx.build_setting_value)]

string_flag = rule(
    _string_flag_impl,
    attrs = {"values": attr.string_list(doc = "What it may be. With none, anything.")},
    build_setting = config.string(flag = True),
)

BUILTIN_TARGET = TargetInfo(emulator = None, link = None, lower = None, machine = "riscv64", name = "riscv64", qemus = {})

def _builtin_target_impl(_ctx):
    return [BUILTIN_TARGET]

builtin_target = rule(_builtin_target_impl, provides = [TargetInfo])

BUILTIN_COMPILER = CompilerInfo(name = "sysy", foreign = None, is_reference = True, target = BUILTIN_TARGET)

def _builtin_compiler_impl(_ctx):
    return [BUILTIN_COMPILER]

builtin_compiler = rule(_builtin_compiler_impl, provides = [CompilerInfo])

def _compiler_kind_impl(ctx):
    return [config_common.FeatureFlagInfo(value = "foreign" if ctx.attr._compiler[CompilerInfo].foreign else "builtin")]

compiler_kind = rule(
    _compiler_kind_impl,
    doc = "Lets a config_setting ask which kind of compiler the flag names.",
    attrs = {"_compiler": attr.label(default = "//toolchains:compiler", providers = [CompilerInfo])},
)
