"""The machines that the rules have a qemu for."""

visibility("//...")

def _machine(qemu, march, emulator_type):
    return struct(emulator_type = Label("//toolchains:" + emulator_type), march = march, qemu = qemu)

# internal/harness/emulator picks qemu's processor by the march. That of riscv64 is //toolchains:march.
MACHINES = {
    "aarch64": _machine("qemu-aarch64", "armv8-a", "aarch64_emulator_type"),
    "armv7": _machine("qemu-arm", "armv7ve", "armv7_emulator_type"),
    "riscv32": _machine("qemu-riscv32", "rv32im", "riscv32_emulator_type"),
    "riscv64": _machine("qemu-riscv64", "", "emulator_type"),
}
