"""The rules behind the flags and the built-in compiler's name in //toolchains."""

load(":providers.bzl", "CompilerInfo")

visibility("//...")

MarchInfo = provider("The instruction set that programs are built for.", fields = ["march"])

_INSTRUCTION_SETS = ["rv64gc", "rv64gc_zba_zbb"]

def _march_flag_impl(ctx):
    if ctx.build_setting_value not in _INSTRUCTION_SETS:
        fail("march must be one of %s, not %r" % (", ".join(_INSTRUCTION_SETS), ctx.build_setting_value))
    return [MarchInfo(march = ctx.build_setting_value)]

march_flag = rule(_march_flag_impl, build_setting = config.string(flag = True))

BUILTIN_COMPILER = CompilerInfo(name = "sysy", foreign = None, is_reference = True)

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
