// Runs a solution in C or C++, with the usual headers and a large stack.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#else
#include <algorithm>
#include <bitset>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#endif
using namespace std;
#elif __has_include("uthash.h")
#include "uthash.h"
#else
#define UT_hash_handle _Pragma("GCC error \"this needs uthash: install it, or put uthash.h beside the file\"") int
#endif

#define main solutions_own_main
#include "$SOURCE"
#undef main

static bool judge_game(int m, int t) { return $CALL; }

static void* judge_games(void* arguments) {
  char** words = (char**)arguments;
  FILE* results = fopen(words[1], "ab");
  fputc('L', results);
  for (words += 3; *words; words += 2) {
    fflush(results);
    fputc(0x1e, stdout);
    fputc(0x1e, stderr);
    fflush(stdout);
    bool wins = judge_game(atoi(words[0]), atoi(words[1]));
#ifdef __cplusplus
    std::cout.flush();
#endif
    fflush(stdout);
    fputc(wins ? '1' : '0', results);
  }
  fclose(results);
  return NULL;
}

int main(int count, char** words) {
  pthread_attr_t stack;
  pthread_t thread;
  pthread_attr_init(&stack);
  pthread_attr_setstacksize(&stack, 256 << 20);
  return count < 3 || pthread_create(&thread, &stack, judge_games, words) || pthread_join(thread, NULL);
}
