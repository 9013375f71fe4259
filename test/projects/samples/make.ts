// Objects are built beside their sources, in and outside the granted folder, and the binary at the top.
import { BODIES, mustRun, type Project } from '../project.ts';

const total = (body) => `#include "total.h"

int total(int price, int count) { return ${body}; }
`;

const TEST = `#include <stdio.h>
#include "total.h"

int main(void) {
  int got = total(617, 2);
  printf("got %d\\n", got);
  return got != 1234;
}
`;

const MAKEFILE = `CPPFLAGS = -Isrc
OBJECTS = src/total.o tests/total_test.o

total_test: $(OBJECTS)
\t$(CC) -o $@ $(OBJECTS)

$(OBJECTS): src/total.h

test: total_test
\t./total_test

.PHONY: test
`;

export const make: Project = {
  name: 'make',
  programs: ['make', 'cc'],
  files: {
    '.gitignore': '*.o\n/total_test\n',
    Makefile: MAKEFILE,
    'src/total.h': 'int total(int price, int count);\n',
    'src/total.c': total(BODIES.bug),
    'tests/total_test.c': TEST,
  },
  build: (w) => mustRun(w, ['make']),
  caches: [],
  source: 'src',
  file: 'src/total.c',
  right: total(BODIES.right),
  wrong: total(BODIES.wrong),
  invalid: 'this is not C\n',
  syntaxError: /total\.c:1:\d+: error/,
  check: ['make', 'test'],
};
