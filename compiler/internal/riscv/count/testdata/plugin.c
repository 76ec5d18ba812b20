// A qemu plugin that is the independent measure of cost: it weighs each instruction
// by its bits as it runs, and prints the count and the cost on exit.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// Distributions ship no qemu-plugin.h, so the few entry points are declared here.
extern void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t, void (*)(uint64_t, void *));
extern void qemu_plugin_register_vcpu_tb_exec_inline(void *, int, void *, uint64_t);
extern void qemu_plugin_register_atexit_cb(uint64_t, void (*)(uint64_t, void *), void *);
extern size_t qemu_plugin_tb_n_insns(void *);
extern void *qemu_plugin_tb_get_insn(void *, size_t);
extern const void *qemu_plugin_insn_data(void *);
extern size_t qemu_plugin_insn_size(void *);

enum { PLAIN = 1, LOAD = 2, MULTIPLY = 3, FLOAT = 3, DIVIDE = 20 };

int qemu_plugin_version = 1;
static uint64_t instructions, cost;

static unsigned weight(uint32_t word) {
  if ((word & 3) != 3) { // compressed: quadrants 0 and 2 hold the loads
    unsigned funct3 = word >> 13 & 7;
    return (word & 3) != 1 && funct3 >= 1 && funct3 <= 3 ? LOAD : PLAIN;
  }
  switch (word & 0x7f) {
  case 0x03: case 0x07:
    return LOAD;
  case 0x33: case 0x3b:
    if (word >> 25 != 1) return PLAIN;
    return word >> 14 & 1 ? DIVIDE : MULTIPLY;
  case 0x43: case 0x47: case 0x4b: case 0x4f:
    return FLOAT;
  case 0x53:
    switch (word >> 27) {
    case 0x03: case 0x0b: return DIVIDE;           // fdiv, fsqrt
    case 0x04: case 0x1c: case 0x1e: return PLAIN; // sign injection, moves
    default: return FLOAT;
    }
  }
  return PLAIN;
}

static void on_translate(uint64_t id, void *block) {
  size_t count = qemu_plugin_tb_n_insns(block);
  uint64_t total = 0;
  for (size_t i = 0; i < count; i++) {
    void *instruction = qemu_plugin_tb_get_insn(block, i);
    uint32_t word = 0;
    memcpy(&word, qemu_plugin_insn_data(instruction), qemu_plugin_insn_size(instruction));
    total += weight(word);
  }
  qemu_plugin_register_vcpu_tb_exec_inline(block, 0, &instructions, count);
  qemu_plugin_register_vcpu_tb_exec_inline(block, 0, &cost, total);
}

static void on_finish(uint64_t id, void *unused) { fprintf(stderr, "measured %lu %lu\n", instructions, cost); }

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
  qemu_plugin_register_atexit_cb(id, on_finish, NULL);
  return 0;
}
