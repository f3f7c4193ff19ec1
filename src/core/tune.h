#pragma once
#include <cstdio>
#include <cstdlib>
inline double tune_value(const char* name, double fallback) {
  const char* v = getenv(name);
  return v ? atof(v) : fallback;
}
#define TUNE(name, fallback) tune_value("T_" #name, fallback)
