// Leaks a block, and prints its variables and the files that its arguments name. With the argument "wait", it never ends.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern char **environ;

static void show(const char *path) {
  FILE *file = fopen(path, "r");
  printf("%s %s\n", file ? "opened" : "cannot open", path);
  for (int c; file && (c = fgetc(file)) != EOF;) putchar(c);
  if (file) fclose(file);
}

static void leak(void) { strcpy(malloc(24), "lost"); }

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "wait") == 0) pause();
  for (char **variable = environ; *variable; variable++) puts(*variable);
  for (int i = 1; i < argc; i++) show(argv[i]);
  leak();
  return 0;
}
