/* Built as git.exe. It hands each call to Linux's git, through git-relay.mjs.
   Sent: the folder, the arguments and the variables, as sized UTF-16 fields, and then stdin.
   Received: the exit code, and stdout and stderr as sized fields. */
#include <direct.h>
#include <stdlib.h>
#include <winsock2.h>
#include <windows.h>

static SOCKET relay;

static void send_number(DWORD number) {
  send(relay, (char *)&number, sizeof number, 0);
}

static void send_list(wchar_t **texts) {
  DWORD count = 0;
  while (texts[count]) count++;
  send_number(count);
  for (; *texts; texts++) {
    DWORD size = wcslen(*texts) * sizeof(wchar_t);
    send_number(size);
    send(relay, (char *)*texts, size, 0);
  }
}

static DWORD WINAPI send_input(void *unused) {
  char chunk[65536];
  DWORD size;
  while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), chunk, sizeof chunk, &size, NULL) && size > 0)
    send(relay, chunk, size, 0);
  return shutdown(relay, SD_SEND);
}

static void receive(char *into, DWORD size) {
  for (int got; size > 0; into += got, size -= got)
    if ((got = recv(relay, into, size, 0)) <= 0) ExitProcess(128);
}

static DWORD receive_number(void) {
  DWORD number;
  receive((char *)&number, sizeof number);
  return number;
}

static void print_field(DWORD stream) {
  DWORD size = receive_number();
  char *bytes = malloc(size);
  receive(bytes, size);
  if (size > 0) WriteFile(GetStdHandle(stream), bytes, size, &size, NULL);
}

int wmain(int count, wchar_t **arguments, wchar_t **variables) {
  WSADATA sockets;
  WSAStartup(MAKEWORD(2, 2), &sockets);
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(RELAY_PORT)};
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  relay = socket(AF_INET, SOCK_STREAM, 0);
  if (connect(relay, (struct sockaddr *)&address, sizeof address) != 0) return 128;

  send_list((wchar_t *[]){_wgetcwd(NULL, 0), NULL});
  send_list(arguments + 1);
  send_list(variables);
  CreateThread(NULL, 0, send_input, NULL, 0, NULL);
  DWORD code = receive_number();
  print_field(STD_OUTPUT_HANDLE);
  print_field(STD_ERROR_HANDLE);
  ExitProcess(code);
}
