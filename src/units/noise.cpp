#include "core/noise/foretold.cpp"
#include "core/noise/local_scale.cpp"
#include "core/noise/noise_model.cpp"
#include "core/noise/tail.cpp"
