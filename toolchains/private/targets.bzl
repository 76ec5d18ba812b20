"""Declares the ready-made targets, and the baseline compilers of each."""

load("//rules:defs.bzl", "sysy_compiler", "sysy_target")
load(":runtime.bzl", "host_runtime")

visibility("//toolchains/...")

_CLANG = "@sysy_host_tools//:clang"
_LLD = "@sysy_host_tools//:ld.lld"

_TRIPLES = {
    "aarch64": "aarch64-linux-gnu",
    "armv7": "arm-linux-gnueabihf",
    "riscv32": "riscv32-unknown-linux-elf",
    "riscv64": "riscv64-linux-gnu",
}

# What gcc and clang both need to know of a machine, beyond its -march.
_FLAGS = {
    "aarch64": [],
    "armv7": ["-marm", "-mfpu=neon-vfpv4"],
    "riscv32": ["-mabi=ilp32"],
    "riscv64": ["-mcmodel=medany"],
}

# -save-temps keeps a random temporary name out of the symbol table and the errors.
_LINK = ["-static", "-save-temps", "-o", "{out}", "{src}"]

def _location(tool):
    return "$(execpath %s)" % tool

def _clang_flags(machine):
    """Returns the flags under which clang writes assembly that GNU as reads too."""
    return ["--target=" + _TRIPLES[machine], "-fno-addrsig"]

def _lower(machine):
    # What is measured is the team's optimizer, so only clang's back end runs.
    flags = ["-march={march}", "-O2", "-Xclang", "-disable-llvm-passes", "-fno-pie", "-w", "-S", "-o", "{out}", "{src}"]
    return [_location(_CLANG)] + _clang_flags(machine) + _FLAGS[machine] + flags

def gcc_target(name, machine, flags = [], **kwargs):
    """Declares a target that links as the contest does: with the machine's gcc, and a runtime on libc.

    Args:
      name: The target's name.
      machine: Its machine.
      flags: Further flags for assembling and linking.
      **kwargs: Attributes common to all rules.
    """
    gcc = "@sysy_host_tools//:%s-gcc" % _TRIPLES[machine]
    host_runtime(
        name = name + "_runtime",
        src = "//toolchains/host:sylib.c",
        command = [_location(gcc), "-c"] + (_FLAGS[machine] if machine == "armv7" else []),
        tags = ["manual"],
        tools = [gcc],
        visibility = ["//visibility:private"],
    )
    sysy_target(
        name = name,
        data = [gcc, _CLANG],
        link = [_location(gcc), "-march={march}"] + _FLAGS[machine] + flags + ["-pthread"] + _LINK + ["-lm"],
        local = True,
        lower = _lower(machine),
        machine = machine,
        runtime = [name + "_runtime"],
        **kwargs
    )

def freestanding_target(name, runtime):
    """Declares a target that links as PKU's course does: with clang and ld.lld, and no libc.

    Args:
      name: The target's name, and its machine.
      runtime: The C source of its runtime.
    """
    clang = [_location(_CLANG), "--target=" + _TRIPLES[name], "--ld-path=" + _location(_LLD), "-nostdlib"] + _FLAGS[name]
    host_runtime(
        name = name + "_runtime",
        src = runtime,
        # With -r, this needs ld.lld too.
        command = clang + ["-march=rv32im", "-ffreestanding", "-fno-pie", "-r"],
        tags = ["manual"],
        tools = [_CLANG, _LLD],
        visibility = ["//visibility:private"],
    )
    sysy_target(
        name = name,
        data = [_CLANG, _LLD],
        link = clang + ["-march={march}"] + _LINK,
        local = True,
        lower = _lower(name),
        machine = name,
        runtime = [name + "_runtime"],
    )

# SysY is read as C++, where a const int can size an array, with SysY's arithmetic and free names.
_AS_SYSY = [
    "-O2",
    "-march={march}",
    "-xc++",
    "-w",
    "-fwrapv",
    "-ffp-contract=off",
    "-fno-exceptions",
    "-fno-operator-names",
    "-fno-pie",
    "-fno-stack-protector",
    "-include",
    "$(execpath //toolchains/host:sylib.h)",
    "-S",
    "-o",
    "{out}",
    "{src}",
]

def baseline_compilers(name, suffix):
    """Declares gccSUFFIX and clangSUFFIX.

    Args:
      name: The ready-made target that they write for.
      suffix: The end of their names.
    """
    common = {"data": ["//toolchains/host:sylib.h"], "local": True, "tags": ["manual"], "target": "//toolchains/targets:" + name}
    sysy_compiler(
        name = "gcc" + suffix,
        args = ["-fpermissive", "-fsingle-precision-constant"] + _FLAGS[name] + _AS_SYSY,
        env = {"LC_ALL": "C"},  # ASCII quotes, for expected messages.
        # Debian's one RISC-V gcc writes both widths.
        tool = "@sysy_host_tools//:%s-g++" % _TRIPLES["riscv64" if name == "riscv32" else name],
        **common
    )
    sysy_compiler(
        name = "clang" + suffix,
        args = _clang_flags(name) + ["-cl-single-precision-constant", "-Wno-narrowing"] + _FLAGS[name] + _AS_SYSY,
        tool = _CLANG,
        **common
    )
