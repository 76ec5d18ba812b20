"""The commands of the ready-made targets.

`sysy fuzz` reads this file too, and knows only strings, lists, dicts, subscripts and sums.
"""

visibility("//toolchains/...")

# The programs that may stand for each tool, best first, and the Debian package that has one. A command names a tool in braces.
HOST_TOOLS = {
    "aarch64-linux-gnu-g++": {"names": ["aarch64-linux-gnu-g++"], "package": "g++-aarch64-linux-gnu"},
    "aarch64-linux-gnu-gcc": {"names": ["aarch64-linux-gnu-gcc"], "package": "gcc-aarch64-linux-gnu"},
    "arm-linux-gnueabihf-g++": {"names": ["arm-linux-gnueabihf-g++"], "package": "g++-arm-linux-gnueabihf"},
    "arm-linux-gnueabihf-gcc": {"names": ["arm-linux-gnueabihf-gcc"], "package": "gcc-arm-linux-gnueabihf"},
    "clang": {"names": ["clang-19", "clang"], "package": "clang-19"},
    "ld.lld": {"names": ["ld.lld-19", "ld.lld"], "package": "lld-19"},
    "riscv64-linux-gnu-g++": {"names": ["riscv64-linux-gnu-g++"], "package": "g++-riscv64-linux-gnu"},
    "riscv64-linux-gnu-gcc": {"names": ["riscv64-linux-gnu-gcc"], "package": "gcc-riscv64-linux-gnu"},
}

TRIPLES = {
    "aarch64": "aarch64-linux-gnu",
    "armv7": "arm-linux-gnueabihf",
    "riscv32": "riscv32-unknown-linux-elf",
    "riscv64": "riscv64-linux-gnu",
}

# What gcc and clang both need to know of a machine, beyond its -march.
FLAGS = {
    "aarch64": [],
    "armv7": ["-marm", "-mfpu=neon-vfpv4"],
    "riscv32": ["-mabi=ilp32"],
    "riscv64": ["-mcmodel=medany"],
}

# -save-temps keeps a random temporary name out of the symbol table and the errors.
_LINK = ["-march={march}", "-static", "-save-temps", "-o", "{out}", "{src}"]

# As the contest does: with the machine's gcc, and a runtime on libc.
_LINK_WITH_LIBC = ["-pthread"] + _LINK + ["-lm"]

# As PKU's course does: with clang and ld.lld, and no libc.
_FREESTANDING = ["{clang}", "--target=" + TRIPLES["riscv32"], "--ld-path={ld.lld}", "-nostdlib"] + FLAGS["riscv32"]

# What is measured is the team's optimizer, so only clang's back end runs. GNU as does not know .addrsig.
_LOWER = ["-fno-addrsig", "-march={march}", "-O2", "-Xclang", "-disable-llvm-passes", "-fno-pie", "-w", "-S", "-o", "{out}", "{src}"]

# `link` and `lower` are as for sysy_target. `runtime`, followed by `source`, -o and a file, makes the runtime's object.
TARGETS = {
    "aarch64": {
        "link": ["{aarch64-linux-gnu-gcc}"] + _LINK_WITH_LIBC,
        "lower": ["{clang}", "--target=" + TRIPLES["aarch64"]] + _LOWER,
        "runtime": ["{aarch64-linux-gnu-gcc}", "-c", "-O2"],
        "source": "//toolchains/host:sylib.c",
    },
    "armv7": {
        # The contest's gcc is Ubuntu's, which lets Thumb code leave out `it`.
        "link": ["{arm-linux-gnueabihf-gcc}", "-Wa,-mimplicit-it=always"] + FLAGS["armv7"] + _LINK_WITH_LIBC,
        "lower": ["{clang}", "--target=" + TRIPLES["armv7"]] + FLAGS["armv7"] + _LOWER,
        "runtime": ["{arm-linux-gnueabihf-gcc}", "-c", "-O2"] + FLAGS["armv7"],
        "source": "//toolchains/host:sylib.c",
    },
    "riscv32": {
        "link": _FREESTANDING + _LINK,
        "lower": ["{clang}", "--target=" + TRIPLES["riscv32"]] + FLAGS["riscv32"] + _LOWER,
        # With -r, this needs ld.lld too.
        "runtime": _FREESTANDING + ["-march=rv32im", "-ffreestanding", "-fno-pie", "-r", "-O2"],
        "source": "//toolchains/targets:riscv32_runtime.c",
    },
    "riscv64_with_gcc": {
        "link": ["{riscv64-linux-gnu-gcc}"] + FLAGS["riscv64"] + _LINK_WITH_LIBC,
        "lower": ["{clang}", "--target=" + TRIPLES["riscv64"]] + FLAGS["riscv64"] + _LOWER,
        "runtime": ["{riscv64-linux-gnu-gcc}", "-c", "-O2"],
        "source": "//toolchains/host:sylib.c",
    },
}
