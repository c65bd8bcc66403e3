#include "object/jit/own_allocator.h"

#include <dlfcn.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "engine/code/runtime_symbols.h"
#include "object/jit/cxx_library.h"
#include "object/jit/host_symbols.h"

namespace usm {
namespace {

constexpr std::string_view mallocFamily[] = {"malloc",         "calloc",
                                             "realloc",        "reallocarray",
                                             "free",           "cfree",
                                             "free_sized",     "free_aligned_sized",
                                             "aligned_alloc",  "memalign",
                                             "posix_memalign", "valloc",
                                             "pvalloc",        "malloc_usable_size"};

// These neither give their caller a block from malloc nor take one over.
constexpr std::string_view keepToTheirOwnHeap[] = {
    // Where an allocator gets its memory. In a linked program too, none of these calls another.
    "malloc", "calloc", "realloc", "free", "__libc_malloc", "__libc_calloc", "__libc_realloc", "__libc_free",
    "__libc_memalign", "mmap", "munmap", "mremap", "mprotect", "madvise", "sbrk", "brk", "sysconf",
    "getpagesize",
    // Memory and strings.
    "memcpy", "memmove", "memset", "memcmp", "bcmp", "memchr", "strlen", "strnlen", "strcmp", "strncmp",
    "strcpy", "strncpy", "stpcpy", "strcat", "strncat", "strchr", "strrchr", "strstr", "atoi", "atol",
    "strtol", "strtoul", "strtod", "qsort", "bsearch",
    // Input and output.
    "stdin", "stdout", "stderr", "printf", "fprintf", "dprintf", "sprintf", "snprintf", "vprintf", "vfprintf",
    "vsnprintf", "puts", "fputs", "putchar", "putc", "fputc", "fwrite", "fflush", "getchar", "getc", "fgetc",
    "fgets", "fread", "read", "write",
    // Ending, errors and locks.
    "exit", "_exit", "abort", "__assert_fail", "__stack_chk_fail", "__stack_chk_guard", "__errno_location",
    "pthread_mutex_lock", "pthread_mutex_unlock"};

bool replacesAllocator(const Symbol& symbol) {
  if (!symbol.isDefined || symbol.linkage == Linkage::Local || symbol.kind == Symbol::Kind::Data)
    return false;
  if (std::ranges::count(mallocFamily, symbol.name) != 0) return true;
  // If the process itself has no use for the C++ library, OperatorReplacement hands these to it.
  return isAllocationOperator(symbol.name) &&
         dlsym(RTLD_DEFAULT, std::string(symbol.name).c_str()) != nullptr;
}

bool mayPassBlocks(const Symbol& symbol) {
  return !symbol.isDefined && std::ranges::count(keepToTheirOwnHeap, symbol.name) == 0 &&
         !runtime::isInTable(symbol.name) && findHostSymbol(std::string(symbol.name)) != nullptr;
}

}  // namespace

void checkOwnAllocator(const ObjectFile& program) {
  const auto& symbols = program.module.symbols;
  const auto allocator = std::ranges::find_if(symbols, replacesAllocator);
  if (allocator == symbols.end()) return;
  for (const ObjectFile::Contents& contents : program.contents) {
    for (const Fixup& it : contents.fixups) {
      if (!it.symbol() || !mayPassBlocks(symbols[it.symbol()])) continue;
      fail(allocator->location,
           "a program that has its own '{}' and uses '{}' is not supported in memory, where libraries keep "
           "their own allocator: link its object instead",
           allocator->name, symbols[it.symbol()].name);
    }
  }
}

}  // namespace usm
