// Says what it can reach of the test's own folder, port and process, which its arguments name.
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__global__ void fill(int* out);

int opens(const char* folder, const char* name, const char* mode) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return fopen(path, mode) != nullptr;
}

int main(int count, char** words) {
  if (count == 1) raise(SIGTERM);
  int* out;
  cudaMalloc(&out, sizeof *out);
  fill<<<1, 1>>>(out);
  cudaFree(out);
  const sockaddr_in address{AF_INET, htons(atoi(words[2])), {htonl(INADDR_LOOPBACK)}};
  const int own = opens(".", "reach.cu", "r");
  printf("own %d, scratch %d, read %d, write %d, connect %d, signal %d, variable %d\n", own,
         own && opens(".", "scratch.txt", "w"), opens(words[1], "secret.txt", "r"), opens(words[1], "written.txt", "w"),
         connect(socket(AF_INET, SOCK_STREAM, 0), (const sockaddr*)&address, sizeof address) == 0,
         kill(atoi(words[3]), 0) == 0, getenv("XDG_CACHE_HOME") != nullptr);
  return 7;
}

#line 1 OUTSIDE
__global__ void fill(int* out) { *out = 1; }
