// A function that only has the name of a library routine may throw.
// check: gcc_part -fno-builtin -c -o theirs.o && raw -fno-builtin && build theirs.o -lstdc++ && exits 7 run
extern "C" void log(const char* message);
#ifdef THEIRS
void log(const char*) { throw 7; }
#else
int main() {
  try {
    log("text");
  } catch (int code) {
    return code;
  }
}
#endif
