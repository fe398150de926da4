// Puts the preloads back as Node or Python starts. A line such as `PYTHONPATH=. python agent.py` in a start script
// replaces our variable, and the program would then call the real hosts.
//
// LD_PRELOAD loads this into every program of an agent, so it does nothing for any other, and links to no C library of
// its own: the program's, glibc or musl, has these functions.

#define _GNU_SOURCE
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma weak asprintf
#pragma weak getenv
#pragma weak readlink
#pragma weak setenv
#pragma weak strncmp
#pragma weak strrchr
#pragma weak strstr

// `format` makes our entry from the preloads' folder.
static void put_first(const char *name, const char *format, const char *separator, const char *folder) {
  char *ours;
  char *both;
  if (asprintf(&ours, format, folder) < 0) return;

  const char *own = getenv(name);
  if (!own || !*own) {
    setenv(name, ours, 1);
  } else if (strstr(own, ours) != own && asprintf(&both, "%s%s%s", ours, separator, own) >= 0) {
    setenv(name, both, 1);
  }
}

__attribute__((constructor)) static void restore_preloads(void) {
  if (!asprintf) return;

  char path[PATH_MAX];
  ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
  if (length <= 0) return;
  path[length] = '\0';
  const char *program = strrchr(path, '/');
  if (!program) return;

  // Asked only now, since a shell has a `getenv` of its own that is not ready yet.
  int is_node = strncmp(program, "/node", 5) == 0;
  int is_python = strncmp(program, "/python", 7) == 0 || strncmp(program, "/pypy", 5) == 0;
  const char *folder = is_node || is_python ? getenv("FIREDRILL_PRELOADS") : NULL;
  if (!folder) return;

  if (is_node) put_first("NODE_OPTIONS", "--require \"%s/node/preload.cjs\"", " ", folder);
  if (is_python) put_first("PYTHONPATH", "%s/python", ":", folder);
}
