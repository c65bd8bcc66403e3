// Any routine can be the personality. This one counts its calls, and has C's read the table. Its name is local.
// check: raw -fexceptions && sed -i 's/personality ptr @__gcc_personality_v0/personality ptr @counting/' x.ll && build && prints 'inner outer 1' run && $CC x.s && prints 'inner outer 1' run
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

_Unwind_Reason_Code __gcc_personality_v0(int, _Unwind_Action, _Unwind_Exception_Class,
                                         struct _Unwind_Exception*, struct _Unwind_Context*);
static int callCount;
__attribute__((used)) static _Unwind_Reason_Code counting(int version, _Unwind_Action action,
                                                          _Unwind_Exception_Class kind,
                                                          struct _Unwind_Exception* exception,
                                                          struct _Unwind_Context* context) {
  callCount++;
  return __gcc_personality_v0(version, action, kind, exception, context);
}

static _Unwind_Reason_Code stop(int version, _Unwind_Action action, _Unwind_Exception_Class kind,
                                struct _Unwind_Exception* exception, struct _Unwind_Context* context,
                                void* unused) {
  if (action & _UA_END_OF_STACK) exit(printf("%d", callCount >= 2) != 1);
  return _URC_NO_REASON;
}

static void say(const char** word) { printf("%s ", *word); }
static void inner(void) {
  static struct _Unwind_Exception exception;
  __attribute__((cleanup(say))) const char* word = "inner";
  _Unwind_ForcedUnwind(&exception, stop, NULL);
}

int main(void) {
  __attribute__((cleanup(say))) const char* word = "outer";
  inner();
  return 1;
}
