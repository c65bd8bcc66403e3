// Prints the random portable program of each seed, for scripts/differential. A form feed follows each.
#include <iostream>

#include "tests/differential/model.h"

int main(int argc, char** argv) {
  for (int i = 1; i < argc; i++) {
    usm::test::Random random(std::stoull(argv[i]));
    std::cout << usm::test::model::textOf(usm::test::model::randomProgram(random)) << '\f';
  }
}
