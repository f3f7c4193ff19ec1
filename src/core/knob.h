#ifndef KNOB_H
#define KNOB_H
#include <cstdlib>
inline double knob(const char* name, double value) { const char* s = std::getenv(name); return s && *s ? std::atof(s) : value; }
#endif
