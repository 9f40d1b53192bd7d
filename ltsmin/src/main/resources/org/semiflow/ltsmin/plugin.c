/*
 * The plug-in that LTSmin loads as a model. It starts a Java virtual machine, in which the class
 * Binding describes the net to LTSmin. Firing stays here, on the table that PinsTable lays out,
 * because a call into Java costs many times what a firing does.
 */
#include <dlfcn.h>
#include <jni.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <signal.h>
#include <sys/prctl.h>
#endif

enum { PLACES, GROUPS, LABELS, GUARDS, DIRECTORY };
enum { AT_MOST, ALL, ANY };

typedef struct { int *labels; int group; int proviso; } edge;
typedef void (*visitor)(void *context, edge *by, int *target, int *copied);

char pins_plugin_name[] = "Semiflow";
static const int64_t *table;

static void fail(const char *cause) {
  fprintf(stderr, "semiflow plug-in: %s\n", cause);
  _exit(255);
}

static inline int is_enabled(const int64_t *row, const int *marking) {
  for (const int64_t *range = row + 2, *end = range + 3 * row[0]; range < end; range += 3) {
    if (marking[range[0]] < range[1] || marking[range[0]] >= range[2]) return 0;
  }
  return 1;
}

static void fire(const int64_t *row, int group, const int *marking, visitor visit, void *context) {
  int next[table[PLACES]];
  memcpy(next, marking, sizeof next);
  for (const int64_t *write = row + 2 + 3 * row[0], *end = write + 3 * row[1]; write < end; write += 3) {
    int64_t tokens = write[1] * marking[write[0]] + write[2];
    if (tokens > INT32_MAX) fail("a place passes 2^31 - 1 tokens");
    next[write[0]] = (int) tokens;
  }
  edge by = {&group, group, 0};
  visit(context, &by, next, NULL);
}

static int next_of_group(void *model, int group, int *marking, visitor visit, void *context) {
  const int64_t *row = table + table[DIRECTORY + group];
  if (!is_enabled(row, marking)) return 0;
  fire(row, group, marking, visit, context);
  return 1;
}

static int next_of_all(void *model, int *marking, visitor visit, void *context) {
  int count = 0;
  for (int group = 0; group < table[GROUPS]; group++) {
    count += next_of_group(model, group, marking, visit, context);
  }
  return count;
}

static int holds(const int64_t *node, const int *marking) {
  if (node[0] == AT_MOST) {
    __int128 sum = 0;
    for (int i = 0; i < node[1]; i++) sum += (__int128) marking[node[3 + 2 * i]] * node[4 + 2 * i];
    return sum <= node[2];
  }
  for (int i = 0; i < node[1]; i++) {
    if (holds(table + node[2 + i], marking) != (node[0] == ALL)) return node[0] == ANY;
  }
  return node[0] == ALL;
}

static int label(void *model, int index, int *marking) {
  return holds(table + table[DIRECTORY + table[GROUPS] + index], marking);
}

/* Set 0 is all labels, and set 1 the guards, which come first. */
static void labels(void *model, int set, int *marking, int *values) {
  for (int i = 0; i < table[set == 0 ? LABELS : GUARDS]; i++) values[i] = label(model, i, marking);
}

void pins_model_init(void *model) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  void *library = dlopen(getenv("SEMIFLOW_LIBJVM"), RTLD_NOW);
  if (!library) fail(dlerror());
  jint (*create)(JavaVM **, void **, void *) = dlsym(library, "JNI_CreateJavaVM");
  JavaVMOption options[] = {
    {getenv("SEMIFLOW_CLASS_PATH")}, {"-Djna.tmpdir=."}, {"-Xrs"}, {"-XX:-UsePerfData"},
    {"-XX:TieredStopAtLevel=1"}, {"-XX:+UseSerialGC"}};
  JavaVMInitArgs arguments = {JNI_VERSION_1_8, sizeof options / sizeof *options, options, JNI_FALSE};
  JavaVM *machine;
  JNIEnv *java;
  if (!create || create(&machine, (void **) &java, &arguments) != JNI_OK) fail("Java did not start");
  jclass binding = (*java)->FindClass(java, "org/semiflow/ltsmin/Binding");
  jmethodID load = binding ? (*java)->GetStaticMethodID(java, binding, "load", "(JJJJJ)J") : NULL;
  if (load) {
    table = (const int64_t *) (*java)->CallStaticLongMethod(java, binding, load, (jlong) model,
        (jlong) next_of_group, (jlong) next_of_all, (jlong) label, (jlong) labels);
  }
  if ((*java)->ExceptionCheck(java)) {
    (*java)->ExceptionDescribe(java);
    fail("the net could not be bound");
  }
}
