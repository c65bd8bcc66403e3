// --run needs no flag for the C++ library, and runs constructors and destructors as a linked program does.
// check: raw -std=c++17 && prints 'first second once thread ~thread main 12 1.5 new ~main ~local ~second ~first' usm-ssa $O --run x.ll
#include <cstdlib>
#include <iostream>
#include <map>
#include <mutex>
#include <sstream>
#include <thread>

// The library has to use these too: it allocates strings that inline code frees.
static int allocations;
void* operator new(size_t size) { return allocations++, static_cast<char*>(malloc(size + 16)) + 16; }
void operator delete(void* block) noexcept { if (block) free(static_cast<char*>(block) - 16); }

struct Noisy {
  explicit Noisy(const char* text, bool speaks = true) : name(text) { if (speaks) std::cout << name << ' '; }
  ~Noisy() { std::cout << '~' << name << (name == "first" ? "" : " "); }
  std::string name;
};
Noisy first("first");
Noisy second("second");

static void enter(const char* name) { thread_local Noisy own(name); }

int main() {
  std::once_flag flag;
  for (int i = 0; i < 2; i++) std::call_once(flag, [] { std::cout << "once "; });
  std::thread(enter, "thread").join();
  enter("main");
  static Noisy local("local", false);
  std::map<std::string, double> map{{"12", 1.5}};
  std::ostringstream text;
  for (const auto& [key, value] : map) text << key << ' ' << value << ' ';
  const int before = allocations;
  std::locale(std::locale::classic(), new std::numpunct<char>);
  std::cout << text.str() << (allocations > before + 1 ? "new " : "");
}
