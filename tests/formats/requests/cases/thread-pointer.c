// check: ir -O2 -DOURS && build $F && run
#ifdef OURS
void *ours(void) { return __builtin_thread_pointer(); }
#else
void *ours(void);
int main(void) { return ours() != __builtin_thread_pointer(); }
#endif
