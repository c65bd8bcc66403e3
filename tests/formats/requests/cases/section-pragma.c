// check: ir -O1 -fPIC && build && run && objdump -t x.o >symbols && has 'myBss.*zero' <symbols && has 'myData.*one' <symbols && has 'myConst.*two' <symbols && has 'myRelro.*address' <symbols && has 'myText.*main' <symbols && has 'own.*named' <symbols && elf -S | has 'myBss +NOBITS'
#pragma clang section bss="myBss" data="myData" rodata="myConst" relro="myRelro" text="myText"
int zero, one = 1;
const int two = 2;
int *const address = &one;
__attribute__((section("own"))) int named = 3;
int main(void) { return zero + *address + two != named; }
