/* Calls the library in a DLL, with files that windows_test.py has written. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include <tlhelp32.h>

#include "layer.h"

#define CHECK(holds) \
  if (!(holds)) return printf("line %d: %s\n", __LINE__, #holds), 1
#define FOLDER "poids \xc3\xa9 \xe6\xa8\xa1\xe5\x9e\x8b \xf0\x9f\x8e\xb8\\"

enum { kMostRows = 512 };
#include "checks.inc"

static char error[256];

static layer_instance* Create(const char* file, int threads, int maps) {
  layer_options options = layer_default_options();
  layer_instance* model = NULL;
  options.threads = threads;
  options.weights_file = file;
  options.map_weights = maps;
  options.error = error;
  options.error_size = sizeof(error);
  layer_create_with(&options, &model);
  return model;
}

static int CountThreads(void) {
  const HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
  THREADENTRY32 thread = {.dwSize = sizeof(thread)};
  int count = 0;
  for (BOOL more = Thread32First(snapshot, &thread); more; more = Thread32Next(snapshot, &thread))
    count += thread.th32OwnerProcessID == GetCurrentProcessId();
  CloseHandle(snapshot);
  return count;
}

int main(void) {
  const char* files[] = {FOLDER "w.safetensors", FOLDER "w.index.json"};
  DWORD_PTR cores = 0, all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &cores, &all);
  const int before = CountThreads();
  for (int way = 0; way < 4; ++way) {
    layer_instance* model = Create(files[way % 2], 2, way / 2);
    CHECK(model != NULL || puts(error) == EOF);
    CHECK(CountThreads() == before + ((cores & (cores - 1)) != 0));
    CHECK(ApplyAndCompare(model, kMostRows) == 0);
    Sleep(20); /* The other thread has then to be woken. */
    CHECK(ApplyAndCompare(model, 333) == 0);
    CHECK(layer_save_state(model, FOLDER "state.safetensors") == LAYER_OK);
    CHECK(layer_reset(model) == LAYER_OK && Calls(model) == 0);
    CHECK(layer_load_state(model, FOLDER "state.safetensors") == LAYER_OK && Calls(model) == 2);
    CHECK(layer_save_state(model, FOLDER "none\\state.safetensors") == LAYER_CANNOT_SAVE_STATE);
    layer_destroy(model);
    CHECK(CountThreads() == before);
  }
  CHECK(Create(FOLDER "none.safetensors", 1, 0) == NULL && strstr(error, "No such file") != NULL);
  CHECK(Create("caf\xe9.safetensors", 1, 0) == NULL && strstr(error, "not UTF-8") != NULL);
  CHECK(GetProcAddress(GetModuleHandleA("liblayer.dll"), "layer_run_apply") != NULL);
  return 0;
}
