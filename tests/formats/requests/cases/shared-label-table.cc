// The table of labels and its function must come from one object, so no other object may inline the function.
// check: $CC -DOTHER -c $F -o y.o && raw && compile && for objects in 'x.o y.o' 'y.o x.o'; do $CC $objects && exits 12 run || exit; done
inline int jump(int x) {
  static void* const labels[] = {&&five, &&seven};
  goto* labels[x];
five:
  return 5;
seven:
  return 7;
}

#ifdef OTHER
int other(int x) { return jump(x); }
#else
int other(int);
int main(int count, char**) { return jump(count) + other(0); }
#endif
