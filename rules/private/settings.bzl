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

def _builtin_compiler_impl(_ctx):
    return [CompilerInfo(name = "sysy", foreign = None)]

builtin_compiler = rule(_builtin_compiler_impl, provides = [CompilerInfo])
