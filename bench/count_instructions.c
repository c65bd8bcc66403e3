/* A plugin for qemu-user that counts the instructions of its guest. Debian ships no header for the interface. */
#include <stdint.h>
#include <stdio.h>

struct qemu_plugin_tb;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*translated)(uint64_t, struct qemu_plugin_tb *));
void qemu_plugin_register_vcpu_tb_exec_inline(struct qemu_plugin_tb *block, int operation, void *to, uint64_t amount);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*ended)(uint64_t, void *), void *data);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *block);

enum { addToCounter = 0 };
int qemu_plugin_version = 1;
static uint64_t count;

static void onTranslation(uint64_t id, struct qemu_plugin_tb *block) {
  qemu_plugin_register_vcpu_tb_exec_inline(block, addToCounter, &count, qemu_plugin_tb_n_insns(block));
}

static void onExit(uint64_t id, void *data) { dprintf(1, "%llu\n", (unsigned long long)count); }

int qemu_plugin_install(uint64_t id, const void *information, int argc, char **argv) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, onTranslation);
  qemu_plugin_register_atexit_cb(id, onExit, NULL);
  return 0;
}
