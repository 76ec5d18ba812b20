"""What the rules pass to each other. Only SysyInfo is public."""

visibility("//...")

SysyInfo = provider(
    doc = "What a `sysy_library` offers to its dependents.",
    fields = {
        "defines": "Depset of `NAME` or `NAME=VALUE`: the macros of the library and all beneath it.",
        "headers": "Depset of files: the `hdrs` of the library and all beneath it.",
        "imports": "Depset of structs, each with an `interface` and a `module` file: the libraries whose names a direct dependent sees.",
        "includes": "Depset of opaque values: the folders searched by `#include`.",
        "linked": "Depset of files: the `.ll`, `.s` and `.o` sources of the library and all beneath it.",
        "modules": "Depset of files: the code of the library and all beneath it, dependencies first.",
    },
)

TargetInfo = provider(
    doc = "A machine that programs are built for, with the way to link and run them.",
    fields = {
        "emulator": "The ToolchainInfo of its own sysy_emulator, or None for that of its machine. Ask emulator_for.",
        "link": "The command that links (see target.bzl), or None for the built-in linker. One without words only joins files.",
        "lower": "The command that turns LLVM text into assembly, or None.",
        "machine": "A key of MACHINES, or \"\" for any other machine.",
        "name": "For people: `riscv64` and so on for a ready-made target, else its label. Figures compare only under one name.",
        "qemus": "The ToolchainInfo of each qemu of its machine, as in QemusInfo.",
    },
)

CompilerInfo = provider(
    doc = "A compiler that a program can be built with.",
    fields = {
        "foreign": "How to run it (see compiler.bzl), or None for the built-in compiler.",
        "is_reference": "Whether expected output may come from its programs.",
        "name": "Its label, for people.",
        "target": "The TargetInfo of its programs.",
    },
)

ProgramInfo = provider(
    doc = "An executable, or the attempt to build one.",
    fields = {
        "compiler": "The name of the compiler, or \"\" for the built-in one.",
        "coverage_map": "What its coverage counters stand for, or None.",
        "executable": "The ELF file. It is empty if a status is not `ok`. For a batch, the bundle of them, with their statuses.",
        "march": "The instruction set that it runs on.",
        "output_groups": "Intermediate files, by output group.",
        "reference": "The ProgramInfo of the same sources under a reference compiler, or None if this is one.",
        "source": "Its one source, if its compiler builds it from that alone, or None.",
        "statuses": "The status file of compiling, then those of any later steps. There are none if a failure fails the build.",
        "std": "The dialect of its sources, or \"\" for the default.",
        "target": "Its TargetInfo.",
    },
)

RecordingInfo = provider(
    doc = "What writing a case's .out file takes.",
    fields = {
        "runfiles": "Every file needed. None comes from a compiler that is no reference.",
        "runner": "The runner.",
        "spec": "A dict: the JSON form of the runner's recording.",
    },
)
