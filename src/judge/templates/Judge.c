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
#include <numeric>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#endif
using namespace std;
#endif

#define main solutions_own_main
#include "$SOURCE"
#undef main

static void* judge_game(void* arguments) {
  char** words = (char**)arguments;
  puts($CALL(atoi(words[1]), atoi(words[2])) ? "\ntrue" : "\nfalse");
  return NULL;
}

int main(int count, char** words) {
  pthread_attr_t stack;
  pthread_t thread;
  pthread_attr_init(&stack);
  pthread_attr_setstacksize(&stack, 256 << 20);
  return count != 3 || pthread_create(&thread, &stack, judge_game, words) || pthread_join(thread, NULL);
}
