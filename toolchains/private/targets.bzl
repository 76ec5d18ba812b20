"""Declares the ready-made targets, and the baseline compilers of each."""

load("//rules:defs.bzl", "sysy_compiler", "sysy_target")
load(":commands.bzl", "FLAGS", "HOST_TOOLS", "TARGETS", "TRIPLES")
load(":runtime.bzl", "host_runtime")

visibility("//toolchains/...")

_TOOLS = "@sysy_host_tools//:"

def _tools(words):
    """Returns the labels of the tools that a command of commands.bzl names."""
    return [_TOOLS + tool for tool in HOST_TOOLS if "{%s}" % tool in " ".join(words)]

def _located(words):
    """Returns such a command with the locations of its tools."""
    for tool in HOST_TOOLS:
        words = [word.replace("{%s}" % tool, "$(execpath %s)" % (_TOOLS + tool)) for word in words]
    return words

def host_target(name, machine = None, **kwargs):
    """Declares a target that this machine's cross tools link.

    Args:
      name: The target's name, and its key in TARGETS.
      machine: Its machine, if that is not its name.
      **kwargs: Attributes common to all rules.
    """
    commands = TARGETS[name]
    for suffix, flags in {"_buaa_runtime": ["-DSYSY_BUAA"], "_runtime": []}.items():
        host_runtime(
            name = name + suffix,
            src = commands["source"],
            command = _located(commands["runtime"]) + flags,
            tags = ["manual"],
            tools = _tools(commands["runtime"]),
            visibility = ["//visibility:private"],
        )
    sysy_target(
        name = name,
        buaa_runtime = [name + "_buaa_runtime"],
        data = _tools(commands["link"] + commands["lower"]),
        link = _located(commands["link"]),
        local = True,
        lower = _located(commands["lower"]),
        machine = machine or name,
        runtime = [name + "_runtime"],
        **kwargs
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
        args = ["-fpermissive", "-fsingle-precision-constant"] + FLAGS[name] + _AS_SYSY,
        env = {"LC_ALL": "C"},  # ASCII quotes, for expected messages.
        # Debian's one RISC-V gcc writes both widths.
        tool = _TOOLS + TRIPLES["riscv64" if name == "riscv32" else name] + "-g++",
        **common
    )
    sysy_compiler(
        name = "clang" + suffix,
        args = ["--target=" + TRIPLES[name], "-fno-addrsig", "-cl-single-precision-constant", "-Wno-narrowing"] + FLAGS[name] + _AS_SYSY,
        tool = _TOOLS + "clang",
        **common
    )
