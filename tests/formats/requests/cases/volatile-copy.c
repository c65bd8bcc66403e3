// check: raw && build && prints 'done 5 5 0' run
// A volatile copy reads its source each time, whatever its size.
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>
struct small { int ready, code; };
struct large { char bytes[301]; char ready; };
static volatile struct small small;
static volatile struct large large;
static int ticks;
static void tick(int signal) {
  small.ready = 5;
  if (++ticks == 3) large.ready = 5;
  if (ticks == 200) _exit(1);
}
int main(void) {
  signal(SIGALRM, tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 10000}, {0, 10000}}, 0);
  struct small seen;
  struct large all;
  do seen = small; while (!seen.ready);
  do all = large; while (!all.ready);
  printf("done %d %d %d\n", seen.ready, all.ready, all.bytes[300]);
}
