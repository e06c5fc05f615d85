// Compiles each HLSL file it is given with dxcompiler.dll, as wgpu would, and prints the errors.
// MinGW has no dxcapi.h, so the few COM methods that it needs are declared here.

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

typedef struct {
  const void *text;
  SIZE_T size;
  UINT code_page;
} DxcBuffer;

typedef struct {
  void *iunknown[3];
  const char *(*GetBufferPointer)(void *self);
  SIZE_T (*GetBufferSize)(void *self);
} *IDxcBlob;

typedef struct {
  void *iunknown[3];
  HRESULT (*GetStatus)(void *self, HRESULT *status);
  void *GetResult;
  HRESULT (*GetErrorBuffer)(void *self, IDxcBlob **errors);
} *IDxcResult;

typedef struct {
  void *iunknown[3];
  HRESULT (*Compile)(void *self, const DxcBuffer *source, LPCWSTR *arguments, UINT32 count,
                     void *includes, const GUID *wanted, IDxcResult **result);
} *IDxcCompiler3;

HRESULT DxcCreateInstance(const GUID *class, const GUID *wanted, IDxcCompiler3 **compiler);

static const GUID CLSID_DxcCompiler = {
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID IID_IDxcCompiler3 = {
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID IID_IDxcResult = {
    0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

static void require(BOOL holds, const char *what, const char *name) {
  if (holds) return;
  fprintf(stderr, "error: cannot %s %s\n", what, name);
  exit(1);
}

static DxcBuffer read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  require(file && fseek(file, 0, SEEK_END) == 0, "open", path);
  size_t size = ftell(file);
  void *text = malloc(size);
  rewind(file);
  require(text && fread(text, 1, size, file) == size, "read", path);
  fclose(file);
  return (DxcBuffer){text, size, CP_UTF8};
}

static BOOL compile(IDxcCompiler3 *dxc, const char *path) {
  LPCWSTR arguments[] = {L"-E",  L"main", L"-T",           L"cs_6_0",
                         L"-HV", L"2018", L"-no-warnings", L"-Ges"};
  DxcBuffer source = read_file(path);
  IDxcResult *result;
  HRESULT status = (*dxc)->Compile(dxc, &source, arguments, ARRAYSIZE(arguments), NULL,
                                   &IID_IDxcResult, &result);
  require(SUCCEEDED(status) && SUCCEEDED((*result)->GetStatus(result, &status)), "run DXC on",
          path);
  if (SUCCEEDED(status)) return TRUE;

  IDxcBlob *errors;
  require(SUCCEEDED((*result)->GetErrorBuffer(result, &errors)), "compile", path);
  printf("FAILED %s\n%.*s\n", path, (int)(*errors)->GetBufferSize(errors),
         (*errors)->GetBufferPointer(errors));
  return FALSE;
}

int main(int argc, char **argv) {
  IDxcCompiler3 *dxc;
  require(SUCCEEDED(DxcCreateInstance(&CLSID_DxcCompiler, &IID_IDxcCompiler3, &dxc)), "start",
          "DXC");
  int failed = 0;
  for (int nth = 1; nth < argc; nth++) failed += !compile(dxc, argv[nth]);
  printf("DXC compiled %d shaders, and rejected %d\n", argc - 1 - failed, failed);
  return failed != 0;
}
