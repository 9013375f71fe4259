/* Built as bcryptprimitives.dll, which both CLIs import and Wine 8 lacks. As it loads, it fills two
   more of Wine's gaps in the program that imports it. */
#include <string.h>
#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);

__declspec(dllexport) BOOL ProcessPrng(PBYTE data, SIZE_T size) {
  return SystemFunction036(data, size);
}

/* Rust unlocks a file twice, and expects ERROR_NOT_LOCKED the second time. */
static BOOL unlock_file(HANDLE file, DWORD at_low, DWORD at_high, DWORD size_low, DWORD size_high) {
  if (UnlockFile(file, at_low, at_high, size_low, size_high)) return TRUE;
  if (GetLastError() == ERROR_LOCK_VIOLATION) SetLastError(ERROR_NOT_LOCKED);
  return FALSE;
}

/* Claude Code aborts without it. It is only a hint, so nothing needs to happen. */
static DWORD discard_memory(void *at, SIZE_T size) {
  return ERROR_SUCCESS;
}

static void *replacement_for(const char *name) {
  if (strcmp(name, "UnlockFile") == 0) return unlock_file;
  if (strcmp(name, "DiscardVirtualMemory") == 0) return discard_memory;
  return NULL;
}

static void replace_imports(char *program, IMAGE_IMPORT_DESCRIPTOR *library) {
  ULONG_PTR *name = (void *)(program + library->OriginalFirstThunk);
  ULONG_PTR *slot = (void *)(program + library->FirstThunk);
  for (; *name; name++, slot++) {
    if (IMAGE_SNAP_BY_ORDINAL(*name)) continue;
    void *replacement = replacement_for(((IMAGE_IMPORT_BY_NAME *)(program + *name))->Name);
    DWORD protection;
    if (!replacement || !VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection)) continue;
    *slot = (ULONG_PTR)replacement;
    VirtualProtect(slot, sizeof *slot, protection, &protection);
  }
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *unused) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  char *program = (char *)GetModuleHandleW(NULL);
  IMAGE_NT_HEADERS *headers = (void *)(program + ((IMAGE_DOS_HEADER *)program)->e_lfanew);
  DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  for (IMAGE_IMPORT_DESCRIPTOR *library = (void *)(program + imports); library->Name; library++)
    replace_imports(program, library);
  return TRUE;
}
